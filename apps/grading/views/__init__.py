"""The grading pages, and what the workspace's script calls."""
