"""Accounts, courses, members and their roles, students and their identifiers."""
