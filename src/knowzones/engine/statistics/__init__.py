"""The statistics by which models are compared, whatever kind of model they are."""
