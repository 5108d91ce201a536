"""The life cycle of background work."""
