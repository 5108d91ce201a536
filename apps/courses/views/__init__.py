"""The pages of accounts, courses, members and students."""
