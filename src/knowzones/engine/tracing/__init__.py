"""Student models fitted to practice logs, and the search for how specific each parameter is.

`checks`, `plan`, `search`, `results` and `simulation` import no Numba, so the web process can use
them. `fitting`, `describing` and `evaluation` do the work, through the package `kernels`.
"""
