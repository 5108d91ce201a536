"""The inner loops, compiled by Numba.

Every free value and constant of a parameterization has a slot in one array, `values`, and a row
names the slots that it reads. So one kernel serves every way of splitting a model.
"""
