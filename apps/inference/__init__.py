"""Zone runs and their stored results."""
