"""Scanned papers: their pages, whose they are, and which pages hold each question."""
