"""ACT-R models, their simulations, and the studies that compare them."""
