"""Each command as a whole process, on a usual input and one ten times as large.

    python -m benchmarks.commands

The time runs from start-up to the written report. Inputs are simulated. Kernels start uncompiled,
so the first run of a verb is that of a fresh install; a second run of the same input follows it.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measuring import megabytes
from benchmarks.simulated import simulated_class
from benchmarks.tables import duration, print_table
from benchmarks.tracing_scale import write_log
from knowzones.examples import STUDIES

# Students, skills and questions. The second is a graph of the size of Metacademy's.
EXAMS = ((300, 100, 40), (300, 400, 150), (3_000, 300, 100))

# A new process starts with its parent's peak memory, so a small one in between starts the command.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def write_exam(folder: Path, students: int, skills: int, questions: int) -> list[str]:
    """The options that name its files."""
    evidence = simulated_class(students=students, skills=skills, questions=questions, seed=11)
    names = [question.name for question in evidence.questions]
    marks = pd.DataFrame(evidence.points, pd.Index(evidence.students, name="student"), names)
    marks.astype("Int8").to_csv(folder / "marks.csv")
    tested = [(each.name, *skill) for each in evidence.questions for skill in each.skills]
    mapping = pd.DataFrame(tested, columns=["question", "concept", "level"])
    mapping.to_csv(folder / "map.csv", index=False)
    pd.DataFrame(evidence.links).to_csv(folder / "links.csv", index=False)
    return [f"--{kind}={kind}.csv" for kind in ("marks", "map", "links")]


def cases(folder: Path) -> Iterator[tuple[str, list[str], bool]]:
    """A description, the arguments, and whether it is the first to need its kernels."""
    yield "", ["--help"], False
    for size in EXAMS:
        files = write_exam(folder, *size)
        words = "{:,} students, {} skills, {} questions".format(*size)
        yield words, ["inspect", "marks.csv"], False
        yield words, ["assess", *files, "--out=out"], size == EXAMS[0]
    for first, rows in ((True, 20_000), (False, 200_000)):
        write_log(folder / "log.csv", rows)
        yield f"{rows:,} rows", ["trace", "log.csv", "--out=out"], first
        yield (
            f"{rows:,} rows",
            ["search", "log.csv", "--by=skill", "--by=student", "--out=out"],
            False,
        )
    model = STUDIES["scatterplot"] / "scatterplot.lisp"
    for first, runs in ((True, 100_000), (False, 1_000_000)):
        yield f"{runs:,} runs", ["simulate", str(model), f"--runs={runs}", "--out=out"], first


def run(arguments: list[str], folder: Path) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "knowzones", *arguments]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels")}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start, megabytes(int(done.stdout))


def main() -> None:
    rows = []
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for words, arguments, first in cases(folder):
            cold = duration(run(arguments, folder)[0]) if first else ""
            seconds, peak = run(arguments, folder)
            rows.append([arguments[0], words, duration(seconds), f"{peak:.0f} MB", cold])
    print_table(["Command", "Input", "Time", "Memory", "First run"], rows)


if __name__ == "__main__":
    main()
