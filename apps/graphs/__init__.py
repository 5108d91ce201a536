"""Concepts, and their syllabus, ontology and prerequisite links."""
