"""From a saved tag to new results on the class page: `python -m benchmarks.network_refresh`.

A real `knowzones serve` and its worker do the work: on SQLite, or on PostgreSQL, Redis and Celery
where DATABASE_URL and REDIS_URL are set. The class is simulated, and this process saves the tags.
"""

import io
import os
import re
import time
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django

from benchmarks.dashboards import simulate
from benchmarks.tables import duration, print_table
from tests.system.server import eventually, serving

SIZES = ((300, 100), (300, 400), (300, 1000))  # There is a question for every five skills.
REPEATS = 5


def measure(server, students, skills):
    from django.urls import reverse

    from knowzones.apps.courses.api import User
    from knowzones.apps.exams.api import QuestionSkill
    from knowzones.apps.responses.api import store_tags

    course, student = simulate(User.objects.get(), students, skills)
    tested = QuestionSkill.objects.filter(question__exam__course=course).first()

    def current_stamp():
        page = server.get(reverse("dashboards:class", args=[course.pk]))
        return "Up to date" in page and re.search(r'data-stamp="(\w+)"', page)[1]

    times, stamps = [], [eventually(current_stamp)]
    for shown in range(REPEATS):
        verdicts = {(tested.concept_id, tested.level): bool(shown % 2)}
        start = time.perf_counter()
        store_tags(course, {(student.pk, tested.question_id): verdicts})
        course.refresh_from_db()
        # Asking for whole pages meanwhile would take a core from the worker.
        eventually(lambda: course.runs.filter(revision=course.revision).exists(), every=0.02)
        stamps.append(eventually(current_stamp))
        times.append(time.perf_counter() - start)
    assert len(set(stamps)) == len(stamps)
    return f"{students} × {skills:,}", duration(median(times)), duration(max(times))


if __name__ == "__main__":
    with (
        TemporaryDirectory() as folder,
        redirect_stdout(io.StringIO()),
        serving(Path(folder)) as server,
    ):
        server.sign_up()
        os.environ.update(
            server.environment,
            KNOWZONES_DATA_DIR=str(server.data_dir),
            DJANGO_SETTINGS_MODULE="knowzones.config.settings",
        )
        django.setup()
        rows = [measure(server, *size) for size in SIZES]
    print_table(("Students × skills", "Tag to page, median", "Slowest"), rows)
