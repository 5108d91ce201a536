"""The whole install in one file, which either database and any later release can read."""
