"""How long the dashboards take on simulated classes: `python -m benchmarks.dashboards`.

Pages go through Django's whole stack, without a socket, on a temporary SQLite database.
"""

import os
import tempfile
import time
from datetime import date
from functools import partial

import django
import numpy as np

SIZES = [(300, 100), (3000, 500)]  # Students and skills. There is a question for every five skills.
REPEATS = 20


def simulate(instructor, students, skills):
    from knowzones.apps.courses.api import Student, create_course
    from knowzones.apps.exams.api import Question, set_skills
    from knowzones.apps.graphs.api import add_links
    from knowzones.apps.responses.api import Mark, store_marks
    from knowzones.engine.zones.vocabulary import Link, Skill

    rng = np.random.default_rng(0)
    course = create_course(instructor, "Simulated", "")
    people = Student.objects.bulk_create(
        Student(course=course, code=f"s{n}", name=f"Student {n}", section=f"S{n % 6}")
        for n in range(students)
    )
    names = [f"Concept {n}" for n in range(skills)]
    pairs = {(rng.integers(max(0, n - 20), n), n) for n in range(1, skills) for _ in range(2)}
    add_links(course, [Link(names[a], names[b]) for a, b in sorted(pairs)])
    exams = [course.exams.create(name=f"Exam {n}", date=date(2026, n, 1)) for n in (1, 2, 3)]
    questions = Question.objects.bulk_create(
        Question(exam=exams[n % 3], name=f"Q{n}", maximum=1) for n in range(skills // 5)
    )
    tested = {q: [Skill(names[n]) for n in rng.choice(skills, 2, replace=False)] for q in questions}
    set_skills(course, tested)
    marks = {(p.pk, q.pk): Mark(float(rng.random() < 0.7)) for p in people for q in questions}
    store_marks(course, marks)
    return course, people[0]


def measure(client, instructor, students, skills):
    from django.urls import reverse

    from knowzones.apps.dashboards.api import share_reports
    from knowzones.apps.inference import api as inference
    from knowzones.apps.rest.api import create_token

    def get(url, status=200, **options):
        response = client.get(url, **options)
        assert response.status_code == status
        return b"".join(response)

    def load():
        inference.result_of.cache_clear()
        get(grid)

    course, student = simulate(instructor, students, skills)
    grid = reverse("dashboards:class", args=[course.pk])
    own = reverse("dashboards:student", args=[course.pk, student.pk])
    yield "infer and store a run", 3, lambda: inference.store(inference.compute(course.pk))
    yield "class, loading the run", 5, load
    yield "class", REPEATS, lambda: get(grid)
    yield "class, searched and sorted", REPEATS, lambda: get(f"{grid}?student=1&sort=gaps")
    opened = iter(range(REPEATS))
    yield (
        "student, a new skill",
        REPEATS,
        lambda: get(f"{own}?concept=Concept+{next(opened)}&level=2"),
    )
    for page in ("gaps/", "breakdown/", "breakdown/?by=section", "map/", "change/", "reports/"):
        yield page, REPEATS, partial(get, grid + page)
    asked = iter(range(REPEATS))
    yield "a new skill", REPEATS, lambda: get(f"{grid}skill/?concept=Concept+{next(asked)}&level=2")
    yield "a student's report", REPEATS, partial(get, f"{own}report/")
    yield "a shared report", REPEATS, partial(get, *share_reports([student], days=1, by=instructor))
    stamp = get(grid).partition(b'data-stamp="')[2].partition(b'"')[0].decode()
    yield "poll", REPEATS, lambda: get(grid, 204, headers={"X-Stamp": stamp})
    yield "zones.csv", 1, lambda: get(f"{grid}zones.csv")
    token = {"Authorization": f"Bearer {create_token(instructor, 'Benchmark')}"}
    of_api = (
        *("zones/", "zones/skills/", "students/", "answers/", "answers/?page=last", "concepts/"),
        *("class/reteach/", "next-questions/", "grading/questions/"),
    )
    for path in of_api:
        url = f"/api/v1/courses/{course.pk}/{path}"
        yield f"API: {path}", REPEATS, partial(get, url, headers=token)
    others = ("exams:list", "graphs:graph", "courses:students", "grading:overview")
    for name in others:
        yield name, REPEATS, partial(get, reverse(name, args=[course.pk]))


def main():
    django.setup()
    from django.core.management import call_command
    from django.test import Client

    from knowzones.apps.courses.api import User

    call_command("migrate", verbosity=0)
    instructor = User.objects.create_user("instructor@example.edu", "Instructor")
    client = Client(SERVER_NAME="localhost")
    client.force_login(instructor)
    client.get("/")
    print(f"{'students x skills':<19}{'step':<28}{'median ms':>10}{'p95 ms':>8}{'CPU ms':>8}")
    for students, skills in SIZES:
        for step, repeats, act in measure(client, instructor, students, skills):
            walls, cpu = [], time.process_time()
            for _ in range(repeats):
                start = time.perf_counter()
                act()
                walls.append(1000 * (time.perf_counter() - start))
            cpu = 1000 * (time.process_time() - cpu) / repeats
            median, p95 = np.percentile(walls, [50, 95])
            print(f"{f'{students} x {skills}':<19}{step:<28}{median:>10.0f}{p95:>8.0f}{cpu:>8.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ["KNOWZONES_DATA_DIR"] = folder
        os.environ["KNOWZONES_SECRET_KEY"] = "only-for-benchmarks"
        os.environ["DJANGO_SETTINGS_MODULE"] = "knowzones.config.settings"
        main()
