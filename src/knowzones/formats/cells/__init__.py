"""What the text of one cell means. A parser raises `ValueError` with words for the user."""
