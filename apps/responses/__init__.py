"""Answers, marks, graders' tags, and the imports that bring them."""
