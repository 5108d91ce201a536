"""ACT-R models: what one is, how it runs, and how models are fitted and compared."""
