"""Previewing, importing, reading back and undoing a large simulated exam.

It makes a test database and removes it: SQLite, or PostgreSQL where DATABASE_URL is set.
"""

import os
from collections.abc import Callable
from typing import Any

import django
import numpy as np
import pandas as pd

from .measuring import timed
from .tables import duration, print_table

STUDENTS, QUESTIONS = 3_000, 100


def simulated_marks(seed: int) -> bytes:
    points = np.random.default_rng(seed).integers(0, 11, (STUDENTS, QUESTIONS)) / 2
    students = pd.Index([f"{number:06}" for number in range(STUDENTS)], name="student")
    return pd.DataFrame(points, students, [f"Q{n}" for n in range(QUESTIONS)]).to_csv().encode()


def measure() -> list[list[str]]:
    from knowzones.apps.courses.api import Course
    from knowzones.apps.responses import api
    from knowzones.formats import Source

    rows = []

    def step(name: str, work: Callable[[], Any]) -> Any:
        result, seconds, cpu_seconds = timed(work)
        rows.append([name, duration(seconds), duration(cpu_seconds)])
        return result

    course = Course.objects.create(name="Simulated", simulated=True)
    lines = ["question,concept,max", *(f"Q{n},Concept {n % 40},5" for n in range(QUESTIONS))]
    files = [Source("marks.csv", simulated_marks(1)), Source("map.csv", "\n".join(lines).encode())]
    batch = api.receive(course, None, files)
    step("Preview marks and map", lambda: api.preview_batch(course, batch))
    first, _ = step("Import them", lambda: api.apply_batch(course, batch))
    step("Read the evidence", lambda: api.evidence_of(course))
    others, exam = {"again.csv": simulated_marks(2)}, course.exams.get()
    (second,) = step("Replace most marks", lambda: api.import_files(course, None, others, exam))
    step("Undo that", lambda: api.undo_import(course, second.pk))
    step("Undo the first import", lambda: api.undo_import(course, first.pk))
    return rows


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection

    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, serialize=False)
    try:
        rows = measure()
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)
    title = f"{STUDENTS:,} students x {QUESTIONS} questions, {connection.display_name}"
    print_table([title, "Time", "CPU"], rows)


if __name__ == "__main__":
    main()
