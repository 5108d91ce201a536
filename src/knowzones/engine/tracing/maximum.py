"""The values of greatest likelihood, on which AIC and BIC rest."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from knowzones.engine.progress import Progress, silent

from .kernels.descent import ANGLE, IDENTITY, MARGIN, Unknowns, best_start
from .kernels.forest import Floats
from .problem import Problem
from .scales import MOST_STARTS, Scale, starting_values

BATCHES = 16
NODES_FOR_THREADS = 2000  # A smaller forest is solved in less time than threads take to start.
MANY = 50  # So many values have optima without end, and those differ little.
# The gain in log-likelihood at which a descent stops. A candidate among hundreds may be rougher.
FROM_SCRATCH, AMONG_MANY, FROM_NEAR = 1e-4, 1e-3, 1e-2


def most_likely(
    problem: Problem,
    scales: dict[str, Scale],
    near: Floats | None = None,
    threads: int = 1,
    progress: Progress = silent,
) -> Floats:
    """A value for each slot. It descends from `near`, or else from many starts in each part."""
    layout, latency = problem.layout, problem.forest.latency
    if not layout.free:
        return layout.constants
    table = starting_values(scales)
    starts = np.stack([table[parameter.role] for parameter, _ in layout.free]).T
    column, ceilings = np.zeros(len(layout.constants), int), np.ones(len(layout.constants))
    for at, (parameter, _) in enumerate(layout.free):
        column[layout.spans[parameter.name]] = at
        ceilings[layout.spans[parameter.name]] = scales[parameter.role].ceiling or 1.0
    values, bounded = layout.constants.copy(), bool((ceilings < 1).any())

    def solve(batch: range) -> None:
        scratch = problem.scratch()
        for number in batch:
            forest, slots = problem.part(number)
            if not len(slots):
                continue
            ceiling, no_prior = ceilings[slots], np.zeros(len(slots))
            terms = np.arange(len(slots), dtype=np.int32)[:, None]
            link = IDENTITY if latency else ANGLE
            unknowns = Unknowns(link, slots, ceiling, terms, no_prior, no_prior)
            if near is None:
                least, most = _effort(problem.rows[number], len(slots), latency, bounded)
                x = starts[:most].take(column[slots], axis=1)
                tolerance = AMONG_MANY if len(slots) > MANY else FROM_SCRATCH
            else:
                least, x, tolerance = 1, near[None, slots], FROM_NEAR
            if not latency:
                x = np.arcsin(np.sqrt((x / ceiling).clip(1e-4, 1 - 1e-4)))
            x = np.ascontiguousarray(x)
            best = x[best_start(forest, unknowns, scratch, x, least, tolerance)]
            values[slots] = best if latency else MARGIN + (ceiling - 2 * MARGIN) * np.sin(best) ** 2

    if problem.forest.bounds[-1].max() < NODES_FOR_THREADS:
        threads = 1
    count = min(problem.parts, BATCHES if threads > 1 or near is None else 1)
    batches = [range(first, problem.parts, count) for first in range(count)]
    with ThreadPoolExecutor(threads) as pool:
        try:
            for done, _ in enumerate((pool.map if threads > 1 else map)(solve, batches), 1):
                progress(done / count, "Fitting")
        finally:
            pool.shutdown(cancel_futures=True)
    return values


def _effort(rows: int, unknowns: int, latency: bool, bounded: bool) -> tuple[int, int]:
    """The least and the most starts for a part."""
    if unknowns > MANY:
        return 3, 3
    if latency:  # With few rows a fit runs off without end, and each stop looks new.
        return (2, 3) if rows < 500 else (4, 12)
    # A part with few rows, or with guess and slip unbounded, has more optima.
    return 4 * (2 if rows < 300 else 1) * (1 if bounded else 2), MOST_STARTS
