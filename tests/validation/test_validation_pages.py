from io import BytesIO

import pandas as pd
import pytest
from django.urls import reverse
from playwright.sync_api import expect

from benchmarks.checks import LINKS, simulated
from benchmarks.curriculum import paced
from knowzones.apps.exams import api as exams
from knowzones.apps.graphs import api as graphs
from knowzones.apps.inference import api as inference
from knowzones.apps.jobs.api import Queue
from knowzones.apps.responses.api import Mark, store_marks
from knowzones.apps.validation import api, studies
from knowzones.apps.validation.models import StudentStudy
from knowzones.engine.progress import silent
from knowzones.engine.zones.assessment import Settings
from knowzones.engine.zones.vocabulary import Link, Skill
from tests.inference.small_course import SmallCourse

PAGES = ["matching", "checks", "questions", "next", "design"]


def url(page, course, *more):
    return reverse(f"validation:{page}", args=[course.pk, *more])


def csv(client, address, **query):
    return pd.read_csv(BytesIO(b"".join(client.get(address, query).streaming_content)), dtype=str)


@pytest.fixture
def small(course, run_jobs):
    small = SmallCourse(course)
    run_jobs()
    return small


@pytest.fixture
def client(client_of, instructor):
    return client_of(instructor)


def test_only_instructors_get_in(small, course, client_of, grader, researcher, outsider):
    addresses = [url(page, course) for page in PAGES]
    addresses.append(url("student", course, small.students["Ada"].pk))
    for user, status in ((grader, 403), (researcher, 403), (outsider, 404)):
        client = client_of(user)
        assert {send(a).status_code for a in addresses for send in (client.get, client.post)} == {
            status
        }
    theirs = outsider.memberships.get().course
    assert client.get(url("student", theirs, small.students["Ada"].pk)).status_code == 404
    question = small.questions["Q1"].pk
    client.post(url("design", theirs), {"name": "Copied", "questions": str(question)})
    assert not theirs.exams.exists()


def test_an_empty_course_is_told_what_it_needs(course, client):
    for page in PAGES:
        needed = "No mapped questions" if page == "design" else "No marks yet"
        assert needed in client.get(url(page, course)).text
        assert client.get(url(page, course), {"download": "matching.csv"}).status_code == 404


def test_a_study_that_ends_as_its_page_loads_is_shown(small, course, client, jobs_ending_midway):
    client.post(url("matching", course))
    with jobs_ending_midway:
        assert api.class_study(course).findings


def test_a_study_is_run_on_demand_and_outlives_its_run(small, course, client, run_jobs):
    assert "Not studied yet" in client.get(url("matching", course)).text
    client.post(url("matching", course))
    assert [job.queue for job in run_jobs()] == [Queue.RESEARCH]
    study = api.class_study(course)
    assert study.stored.run_id == inference.status_of(course).run.id
    assert not study.outdated
    # Ada, Ben and Di by hand: see the course's description.
    table = csv(client, url("matching", course), download="matching.csv").set_index("kind")
    assert table.loc["Derived"].tolist()[1:5] == ["1", "1", "1", "0"]
    assert table.loc["Potential"].tolist()[1:5] == ["1", "1", "0", "1"]
    book = client.get(url("matching", course), {"download": "calibration.xlsx"})
    sheets = pd.read_excel(BytesIO(b"".join(book.streaming_content)), None, engine="calamine")
    assert sheets["calibration"].answers.sum() == 6
    assert "Nothing could be tested" in client.get(url("checks", course)).text

    for points in range(4):
        small.mark("Cy", Q1=points)
        assert [job.kind for job in run_jobs()] == ["zones"]
    assert api.class_study(course).findings == study.findings
    assert "Run it again" in client.get(url("matching", course)).text


def test_a_student_outside_the_study_gets_one_of_their_own(small, course, client, run_jobs):
    address = url("student", course, small.students["Di"].pk)
    assert (
        address
        in client.get(reverse("dashboards:student", args=[course.pk, small.students["Di"].pk])).text
    )
    assert "One like Q" in client.get(address).text
    client.post(address)
    run_jobs()
    table = csv(client, address, download="comparison.csv")
    assert table[["concept", "zone", "direct"]].to_numpy().tolist() == [
        ["Swapping", "DKS", "0.1"],
        ["Selection sort", "PNS", "0.9"],
    ]
    assert api.class_study(course).findings is None
    assert client.get(url("student", course, small.students["Cy"].pk)).status_code == 200


def test_a_student_deleted_during_a_study_is_not_stored(small, course, instructor):
    job = api.start_study(course, instructor)
    computed = studies.compute(job, silent)
    small.students["Ada"].delete()
    studies.store(job, computed)
    small.students["Ben"].delete()
    assert [each.student.name for each in StudentStudy.objects.all()] == ["Di"]


def test_rates_and_next_questions_need_the_network_and_skip_voided_questions(
    small, course, client, run_jobs
):
    rates = csv(client, url("questions", course), download="questions.csv")
    learnt = inference.question_rates(inference.status_of(course).result)
    assert float(rates.guess[0]) == round(learnt[small.questions["Q1"].pk].guess, 4)
    exams.update_questions(course, {small.questions["Q2"]: {"voided": True}})
    asked = csv(client, url("next", course), download="next-questions.csv")
    assert (asked.student.tolist(), set(asked.question)) == (["001", "002", "004"], {"Q1"})
    inference.change_settings(course, Settings("published"))
    run_jobs()
    for page in ("questions", "next"):
        assert "Change the method" in client.get(url(page, course)).text


def test_a_draft_copies_the_chosen_questions_and_no_marks(small, course, client):
    quiz = exams.create_exam(course, "Quiz")
    other = quiz.questions.create(name="q2", text="<p>Why?</p>", maximum=3)
    exams.set_skills(course, {other: [Skill("Hashing", 3)]})
    found = api.design(course, count=2)
    assert [(c.question, c.footprint) for c in found.choices] == [
        ("Q2 of Midterm", 4),
        ("q2 of Quiz", 5),
    ]
    assert sum(each.footprint for each in api.design(course, quiz).footprint) == 1
    assert "from 1 to 3" in client.get(url("design", course), {"count": 4}).text

    sent = {"name": "quiz", "questions": " ".join(map(str, found.question_ids))}
    assert "already has an exam" in client.post(url("design", course) + "?count=2", sent).text
    client.post(url("design", course), sent | {"name": "Final"})
    copies = list(course.exams.get(name="Final").questions.all())
    assert [(q.name, q.maximum, q.text) for q in copies] == [
        ("Q2", 5, ""),
        ("q2 (2)", 3, "<p>Why?</p>"),
    ]
    assert [*exams.skills_of(copies).values()] == [
        (Skill("Selection sort"),),
        (Skill("Hashing", 3),),
    ]
    assert not any(question.answers.exists() for question in copies)


def flawed_course(course):
    """A simulated class, with a link that is not true and a question whose key is wrong."""
    evidence = simulated(paced, 500, 1)
    evidence.points[:, 4] = 1 - evidence.points[:, 4]
    exam = exams.create_exam(course, "Midterm")
    questions = [exam.questions.create(name=q.name, maximum=1) for q in evidence.questions]
    exams.set_skills(
        course, {q: e.skills for q, e in zip(questions, evidence.questions, strict=True)}
    )
    graphs.add_links(course, [*LINKS, Link("E", "H")])
    students = [course.students.create(code=code).pk for code in evidence.students]
    marks = {
        (student, question.pk): Mark(points)
        for student, row in zip(students, evidence.points.tolist(), strict=True)
        for question, points in zip(questions, row, strict=True)
    }
    store_marks(course, marks)


@pytest.mark.browser
def test_from_a_study_to_a_draft_exam(page_of, instructor, course):
    flawed_course(course)
    page = page_of(instructor)
    page.goto(reverse("dashboards:class", args=[course.pk]))
    expect(page.get_by_text("Up to date").first).to_be_visible(timeout=120_000)
    page.get_by_role("link", name="Validation").click()
    page.get_by_role("button", name="Run the study").click()
    expect(page.locator(".chart-plot .cartesianlayer")).to_have_count(2, timeout=60_000)
    page.get_by_role("link", name="Checks").click()
    expect(page.locator(".finding h2")).to_have_text(["E → H (Understand)", "Q5"])
    page.get_by_role("link", name="Exam design").click()
    page.get_by_label("How many to choose").fill("3")
    page.get_by_role("button", name="Show the footprint").click()
    page.get_by_label("Name of the new exam").fill("Resit")
    page.get_by_role("button", name="Make a draft exam").click()
    expect(page.get_by_text("The draft exam was made")).to_be_visible()
    assert course.exams.get(name="Resit").questions.count() == 3
