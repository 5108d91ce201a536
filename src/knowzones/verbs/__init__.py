"""The verbs: each reads its files, runs an engine and returns a frozen result."""
