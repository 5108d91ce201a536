"""Template tags of the course layout."""
