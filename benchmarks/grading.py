"""Twenty graders at once on a real server: `python -m benchmarks.grading [--seconds 60]`.

The server is `knowzones serve` on loopback, with its zone worker: on SQLite, or on a database of
its own where DATABASE_URL names a PostgreSQL server. The course is simulated. Each grader makes the
requests that the workspace makes. Save-and-next is timed as the save and, when the hand is running
low, the deal after it; the page itself waits for neither.
"""

import argparse
import datetime
import json
import os
import random
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import django
import numpy as np

from tests.system.server import eventually, serving

GRADERS, STUDENTS, QUESTIONS, SKILLS = 20, 300, 8, 6
PACE = (1.0, 3.0)  # Seconds on each answer, drawn evenly: brisk for six skills.
FEWEST_AHEAD, AT_ONCE = 3, 6  # As in static/grading/hand.js.
CSRF = "b" * 32


def simulate(name):
    """A course in which every answer differs and is unmarked, and a sign-in for each grader."""
    from django.test import Client

    from knowzones.apps.courses.api import Person, Role, User, create_course, enrol
    from knowzones.apps.exams import api as exams
    from knowzones.apps.graphs.api import add_links
    from knowzones.apps.responses.api import Mark, store_marks
    from knowzones.engine.zones.vocabulary import Link, Skill

    rng = random.Random(0)
    course = create_course(None, "Simulated", "", simulated=True)
    names = [f"Concept {n}" for n in range(40)]
    add_links(course, [Link(rng.choice(names[:n]), names[n]) for n in range(1, len(names))])
    exam = exams.create_exam(course, "Exam", datetime.date(2026, 1, 1))
    questions = list(exams.questions_named(exam, (f"Q{n}" for n in range(QUESTIONS))).values())
    exams.update_questions(course, {question: {"maximum": SKILLS} for question in questions})
    exams.set_skills(course, {q: map(Skill, rng.sample(names, SKILLS)) for q in questions})
    students = enrol(course, [Person({"id": f"s{n}"}) for n in range(STUDENTS)])
    cells = [(student, question.pk) for student in students for question in questions]
    store_marks(course, {cell: Mark(None, f"{cell} {'words ' * 60}") for cell in cells})
    sessions = {}
    for number in range(GRADERS):
        user = User.objects.create_user(f"{name}{number}@example.edu", f"Grader {number}")
        course.memberships.create(user=user, role=Role.GRADER)
        client = Client()
        client.force_login(user)
        sessions[user.pk] = client.cookies["sessionid"].value
    return course, [question.pk for question in questions], sessions


def grade(url, course, questions, user, session, pace, until):
    """Returns the seconds that each save-and-next took, and the tags that were sent."""
    rng, link = random.Random(user), HTTPConnection(urlsplit(url).netloc)
    headers = {
        "Cookie": f"sessionid={session}; csrftoken={CSRF}",
        "X-CSRFToken": CSRF,
        "Content-Type": "application/x-www-form-urlencoded",
    }

    def post(path, **fields):
        link.request("POST", f"/courses/{course}/grading/{path}/", urlencode(fields), headers)
        response = link.getresponse()
        assert response.status == 200, response.status
        reply = json.load(response)
        assert "refusal" not in reply, reply["refusal"]
        return reply

    def deal():
        holding = ",".join(pk for card in hand for pk in card["revisions"])
        reply = post(f"{pk}/deal", sitting=sitting, pile="first", count=AT_ONCE, holding=holding)
        hand.extend(reply["cards"])
        return reply["question"], len(reply["cards"]) < AT_ONCE

    times, sent, sitting = [], set(), uuid.uuid4()
    time.sleep(rng.uniform(0, pace[1]))
    first = user % len(questions)
    for pk in questions[first:] + questions[:first]:
        hand = []
        question, exhausted = deal()
        while hand:
            time.sleep(rng.uniform(*pace))
            if time.monotonic() > until:
                return times, sent
            revisions = hand.pop(0)["revisions"]
            tags = {skill["key"]: [rng.random() < 0.6, ""] for skill in question["skills"]}
            save = {"revisions": revisions, "tags": tags, "byShare": True}
            save |= {"questionRevision": question["revision"], "token": uuid.uuid4().hex}
            start = time.perf_counter()
            post(f"saves/{pk}", grader=user, save=json.dumps(save))
            if len(hand) <= FEWEST_AHEAD and not exhausted:
                question, exhausted = deal()
            times.append(time.perf_counter() - start)
            sent |= {(int(a), user, key, tags[key][0]) for a in revisions for key in tags}
    return times, sent


def measure(url, name, pace, seconds):
    from knowzones.apps.responses.api import Tag

    course, questions, sessions = simulate(name)
    eventually(course.runs.exists, 300)  # The worker has compiled its kernels.
    before, start = course.jobs.count(), time.monotonic()
    with ThreadPoolExecutor(GRADERS) as pool:
        graders = [
            pool.submit(grade, url, course.pk, questions, *signed_in, pace, start + seconds)
            for signed_in in sessions.items()
        ]
        times = [each for grader in graders for each in grader.result()[0]]
        sent = set().union(*(grader.result()[1] for grader in graders))
    rate = len(times) / (time.monotonic() - start)
    tags = Tag.objects.filter(concept__course=course, judgement__current=True)
    rows = tags.values_list("judgement__answer", "judgement__author", "concept", "level", "shown")
    stored = [
        (answer, by, f"{concept}:{level}", shown) for answer, by, concept, level, shown in rows
    ]
    median, p95 = 1000 * np.percentile(times, [50, 95])
    print(
        f"{name:<10}{len(times):>7}{rate:>9.1f}{median:>11.0f}{p95:>8.0f}{len(sent):>8}"
        f"{len(sent - set(stored)):>6}{course.jobs.count() - before:>11}"
    )
    assert sorted(stored) == sorted(sent), "the stored tags are not those that were sent"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    seconds = parser.parse_args().seconds
    key = {"KNOWZONES_SECRET_KEY": "only-for-benchmarks"}
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder), **key) as server:
        os.environ |= server.environment | {"KNOWZONES_DATA_DIR": str(server.data_dir)}
        os.environ["DJANGO_SETTINGS_MODULE"] = "knowzones.config.settings"
        django.setup()
        from django.db import connection

        print(
            f"{GRADERS} graders on {connection.display_name}; {STUDENTS} simulated students, "
            f"{QUESTIONS} questions of {SKILLS} skills. Paced: {PACE[0]:g} to {PACE[1]:g} s an "
            f"answer, for {seconds:g} s. Flat-out: no pause, for {seconds / 4:g} s."
        )
        print("            saves  saves/s  median ms  p95 ms    tags  lost  zone runs")
        measure(server.url, "paced", PACE, seconds)
        measure(server.url, "flat-out", (0, 0), seconds / 4)
        connection.close()


if __name__ == "__main__":
    main()
