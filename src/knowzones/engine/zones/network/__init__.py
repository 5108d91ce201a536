"""The `network` probabilities: one Bayesian network over the whole graph, learnt from the class.

`fitting.fit` learns a `model.Model`, and `posterior.posterior` applies one to evidence. Both load
Numba. `model` and `notes` do not, so the web process can read a stored model.
"""
