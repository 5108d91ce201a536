"""How Numba compiles the simulator: as one kernel, with each of its steps inlined."""

from typing import Any

from numba.core.cpu import CPUTargetOptions
from numba.extending import register_jitable

KERNEL: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
# No step allocates, and counting references to every table at every step would take nearly all of
# a run. The option is private to Numba, so if it goes the simulator is slow and still right.
if hasattr(CPUTargetOptions, "_nrt"):
    KERNEL["_nrt"] = False

# Unlike `njit`, this does not compile a step again for each constant that it is called with.
step = register_jitable(**KERNEL, forceinline=True)
