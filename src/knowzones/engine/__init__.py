"""The computations: arrays in, arrays out. Nothing here reads a file or a database."""

from pathlib import Path

from .kernel_cache import ensure_kernel_cache

# Numba reads the setting when it is imported, and every kernel is imported through this package.
ensure_kernel_cache(Path(__file__).parent)
