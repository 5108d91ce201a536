"""The pages: of the class, of a student, and what is printed, shared or downloaded."""
