"""How many threads are worth starting."""

import os


def usable_cores() -> int:
    """A container or `taskset` may allow fewer than the machine has."""
    return os.process_cpu_count() or 1


def keep_blas_to_one_thread() -> None:
    """Its threads would only contend with ours for the cores. Call it before NumPy loads."""
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
