"""An app with kinds of job that a test can hold open, watch and kill."""
