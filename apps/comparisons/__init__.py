"""Research: practice logs, the search for their splits, and studies of ACT-R models."""
