"""Time and memory, measured the same way in every benchmark."""

import resource
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple


class Timed[T](NamedTuple):
    result: T
    seconds: float
    cpu_seconds: float  # Of this process. Far below `seconds`, it shows a busy machine.


def timed[T](work: Callable[[], T], *, repeats: int = 1) -> Timed[T]:
    """The last result, and the median times."""
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        result = work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return Timed(result, median(walls), median(cpus))


def peak_megabytes() -> float:
    """The most memory that this whole process has held so far, inputs included."""
    return megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def megabytes(ru_maxrss: int) -> float:
    return ru_maxrss / 1e6 if sys.platform == "darwin" else ru_maxrss * 1024 / 1e6
