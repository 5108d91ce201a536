"""Student models fitted to practice logs, and the search for how specific each parameter is.

Only `fitting`, `evaluation` and the package `kernels` import Numba. The rest, which checks a
request, proposes candidates and holds results, is safe to import in the web process.
"""
