"""Fitting ACT-R models to data and comparing them. Only `tasks` and what it calls load Numba."""
