"""Backing up and restoring a large simulated course: `python -m benchmarks.backups`.

Each command is a whole process. The install is a temporary one on SQLite. With
`--postgres URL`, the address of an empty database that it fills, the course also moves there.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from .commands import run
from .tables import duration, print_table
from .uploads import QUESTIONS, STUDENTS, simulated_marks


def fill() -> None:
    """Marks that were uploaded and then replaced, so that most have a history, and their zones."""
    from knowzones.apps.backups.api import upgrade
    from knowzones.apps.courses.api import create_course
    from knowzones.apps.inference import api as inference
    from knowzones.apps.responses.api import import_files

    upgrade(print)
    course = create_course(None, "Simulated", simulated=True)
    lines = ["question,concept,max", *(f"Q{n},Concept {n % 40},5" for n in range(QUESTIONS))]
    files = {"marks.csv": simulated_marks(1), "map.csv": "\n".join(lines).encode()}
    import_files(course, None, files)
    import_files(course, None, {"again.csv": simulated_marks(2)}, course.exams.get())
    inference.store(inference.compute(course.pk))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", metavar="URL")
    postgres, rows = parser.parse_args().postgres, []
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def step(words: str, command: str, file: str, *options: str) -> None:
            seconds, peak = run([command, file, *options], folder)
            size = (folder / file).stat().st_size / 1e6
            rows.append([words, duration(seconds), f"{peak:.0f} MB", f"{size:.1f} MB"])

        os.environ.update(DATABASE_URL="", REDIS_URL="", KNOWZONES_DATA_DIR=str(folder / "first"))
        os.environ["DJANGO_SETTINGS_MODULE"] = "knowzones.config.settings"
        django.setup()
        fill()
        step("Back up SQLite", "backup", "1.zip")
        step("Restore into SQLite", "restore", "1.zip", "--data-dir=second")
        if postgres:
            os.environ["DATABASE_URL"] = postgres
            step("Restore into PostgreSQL", "restore", "1.zip")
            step("Back up PostgreSQL", "backup", "2.zip")
    print_table([f"{STUDENTS:,} students x {QUESTIONS} questions", "Time", "Memory", "File"], rows)


if __name__ == "__main__":
    main()
