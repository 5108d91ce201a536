"""Preparing a course: asking what its concepts need, and carrying it to a new term."""
