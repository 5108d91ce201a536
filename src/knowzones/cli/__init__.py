"""The knowzones command."""
