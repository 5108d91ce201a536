"""The audit log, and exporting and erasing what is held about people."""
