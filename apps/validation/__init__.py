"""Whether a course's zones can be trusted, and the design of its next exam."""
