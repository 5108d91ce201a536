"""Fitting and inference on simulated classes: `python -m benchmarks.network_speed`."""

import argparse
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measuring import peak_megabytes, timed
from benchmarks.simulated import simulated_class
from benchmarks.tables import duration, print_table
from knowzones.engine.zones.assessment import infer
from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.vocabulary import Skill

# Students, skills and questions. The largest is last, so that the peak of memory is its own.
SIZES = (
    (300, 100, 40),
    (2_500, 250, 50),
    (2_500, 500, 100),
    (2_500, 1_000, 200),
    (5_000, 1_000, 200),
    (10_000, 1_000, 200),
)
MIRT = """
import sys, time, mirt, numpy
data = numpy.load(sys.argv[1])
right, asked = data["right"], data["asked"]
start = time.perf_counter()
mirt.fit_cdm(right, asked, model="DINA")
print(mirt.__version__, time.perf_counter() - start)
"""


def beside_mirt(python: Path) -> None:
    """Answers follow DINA, the peer's own model. Neither time includes imports."""
    rng = np.random.default_rng(0)
    asked = rng.random((50, 12)).argsort(axis=1) < rng.integers(1, 4, (50, 1))
    known = rng.logistic(size=(1000, 12)) < 0.5 + 1.5 * rng.normal(size=(1000, 1))
    right = rng.random((1000, 50)) < np.where(~known @ asked.T, 0.18, 0.88)
    questions = [
        Question(str(at), tuple(Skill(str(skill)) for skill in np.flatnonzero(row)))
        for at, row in enumerate(asked)
    ]
    evidence = Evidence(tuple(map(str, range(1000))), tuple(questions), right.astype(float))
    ours = timed(lambda: infer(evidence), repeats=5).seconds
    with TemporaryDirectory() as scratch:
        file = Path(scratch) / "class.npz"
        np.savez(file, right=right.astype(int), asked=asked.astype(int))
        version, seconds = subprocess.check_output([python, "-c", MIRT, file], text=True).split()
    print_table(
        ("1,000 students × 50 questions × 12 skills", "Time", "Ratio"),
        [
            ("KnowZones: fit, probabilities and zones", duration(ours), "1"),
            (f"mirt {version}: DINA", duration(float(seconds)), f"{float(seconds) / ours:.0f}"),
        ],
    )
    print()


def measure(students: int, skills: int, questions: int) -> tuple[str, ...]:
    evidence = simulated_class(students=students, skills=skills, questions=questions)
    run = timed(lambda: infer(evidence))
    return (
        f"{students:,} × {skills:,} × {questions}",
        f"{len(evidence.links):,}",
        duration(run.seconds),
        duration(run.cpu_seconds),
        f"{peak_megabytes():,.0f} MB",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirt", type=Path, help="The python of an environment that has mirt.")
    peer = parser.parse_args().mirt
    for skills in (10, 500):  # Loads the kernels of both kinds of inference.
        infer(simulated_class(students=5, skills=skills, questions=skills // 5))
    if peer:
        beside_mirt(peer)
    header = "Students × skills × questions", "Links", "Time", "CPU time", "Peak memory"
    print_table(header, [measure(*size) for size in SIZES])
