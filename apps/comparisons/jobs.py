"""The kinds of research job."""
