"""Time and memory of BKT by skill on one and ten million simulated rows, each in a new process.

python -m benchmarks.tracing_scale
"""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

import knowzones
from benchmarks.measuring import peak_megabytes, timed
from benchmarks.tables import duration, print_table
from knowzones.engine.tracing.fitting import warm_up
from knowzones.engine.tracing.simulation import simulate_log
from knowzones.formats import write_csv

SKILLS, LENGTH = 50, 20


def write_log(path: Path, rows: int) -> None:
    splits = dict.fromkeys(("know", "learn", "guess", "slip"), "skill")
    log = simulate_log(
        "bkt", splits, students=rows // SKILLS // LENGTH, skills=SKILLS, length=LENGTH
    )
    write_csv(pd.DataFrame({name: log[name] for name in ("student", "skill", "correct")}), path)


def measure(path: Path) -> tuple[float, float, float]:
    """From the file to the written report."""
    warm_up()
    run = timed(lambda: knowzones.trace(path, out=path.with_suffix("")))
    return run.seconds, run.cpu_seconds, peak_megabytes()


def main() -> None:
    rows = []
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, pool:
        for count in (1_000_000, 10_000_000):
            path = Path(folder, f"{count}.csv")
            pool.submit(write_log, path, count).result()
            seconds, cpu, peak = pool.submit(measure, path).result()
            rows.append([f"{count:,}", duration(seconds), duration(cpu), f"{peak:,.0f} MB"])
    print_table(["Simulated rows", "Time", "CPU time", "Peak memory"], rows)


if __name__ == "__main__":
    main()
