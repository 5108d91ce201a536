"""A simulated course, for looking round before uploading anything."""
