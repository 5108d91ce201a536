"""Exams, questions, and which skills each question tests."""
