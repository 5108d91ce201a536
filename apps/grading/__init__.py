"""The grading workspace: who tags which answers, and the record of their work."""
