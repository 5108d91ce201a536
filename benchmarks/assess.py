"""`knowzones assess` on simulated classes, as a whole process, beside a plain copy of its bytes."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measuring import timed
from benchmarks.simulated import simulated_class
from benchmarks.tables import duration, print_table
from knowzones.engine.zones.evidence import Evidence

SIZES = ((300, 100, 40), (10_000, 1_000, 300))  # Students, skills, questions.


def save(evidence: Evidence, folder: Path) -> None:
    names = [question.name for question in evidence.questions]
    marks = pd.DataFrame(evidence.points, pd.Index(evidence.students, name="student"), names)
    marks.astype("Int8").to_csv(folder / "marks.csv")
    tested = [(each.name, *skill) for each in evidence.questions for skill in each.skills]
    mapping = pd.DataFrame(tested, columns=["question", "concept", "level"])
    mapping.to_csv(folder / "map.csv", index=False)
    pd.DataFrame(evidence.links).to_csv(folder / "links.csv", index=False)


def measure(students: int, skills: int, questions: int) -> tuple[str, ...]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        save(simulated_class(students=students, skills=skills, questions=questions), folder)
        command = [sys.executable, "-m", "knowzones", "assess", f"--out={folder}/out"]
        command += [f"--{kind}={folder}/{kind}.csv" for kind in ("marks", "map", "links")]
        run = timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
        zones = folder / "out" / "zones.csv"
        copy = timed(lambda: shutil.copyfile(zones, folder / "copy.csv"))
        size = f"{zones.stat().st_size / 1e6:,.0f} MB"
    return f"{students:,} × {skills:,}", duration(run.seconds), size, duration(copy.seconds)


if __name__ == "__main__":
    header = ("Simulated students × skills", "Whole command", "zones.csv", "Copying zones.csv")
    print_table(header, [measure(*size) for size in SIZES])
