"""The forms of each subject."""
