"""The pages of each subject."""
