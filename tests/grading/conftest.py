import datetime
import io
import uuid

import pytest
from PIL import Image, ImageDraw

from knowzones.apps.courses.api import Person, Role, enrol
from knowzones.apps.exams.api import create_exam, questions_named, set_skills, update_questions
from knowzones.apps.grading import api
from knowzones.apps.responses.api import Mark, evidence_of, store_marks
from knowzones.apps.scans.models import Scan
from knowzones.engine.zones.vocabulary import Skill
from tests.conftest import member


@pytest.fixture
def question(course):
    """Q1, out of 6, which tests Arrays, Loops and Swapping."""
    exam = create_exam(course, "Midterm", datetime.date(2026, 3, 1))
    question = questions_named(exam, ["Q1"])["Q1"]
    update_questions(course, {question: {"maximum": 6, "text": "Sort the list."}})
    set_skills(course, {question: [Skill("Arrays"), Skill("Loops"), Skill("Swapping")]})
    question.refresh_from_db()
    return question


@pytest.fixture
def answered(course, question):
    """Stores an answer for each (points, text), by students S000 onward, and returns them."""

    def store(*marks):
        people = [Person({"id": f"S{n:03}"}, f"Pupil Number{n}") for n in range(len(marks))]
        cells = [(student, question.pk) for student in enrol(course, people)]
        store_marks(course, {cell: Mark(*mark) for cell, mark in zip(cells, marks, strict=True)})
        return list(question.answers.order_by("student"))

    return store


@pytest.fixture
def scanned(question, answered):
    """Stores that many two-page papers, with Q1 and the name on page 1. Returns the answers."""

    def store(count):
        answers = answered(*[(None, "")] * count)
        scan = question.exam.scans.create(name="a.pdf", state=Scan.State.APPLIED, name_share=0.1)
        scan.placements.create(question=question, page=1)
        for number, answer in enumerate(answers):
            paper = scan.papers.create(number=number, label="", student=answer.student)
            picture, jpeg = Image.new("RGB", (850, 1100), "white"), io.BytesIO()
            ImageDraw.Draw(picture).rectangle((0, 0, 300, 80), "black")
            ImageDraw.Draw(picture).text((60, 200), f"Paper {number}", "navy", font_size=40)
            picture.save(jpeg, "JPEG")
            for page in (1, 2):
                paper.pages.create(number=page, jpeg=jpeg.getvalue())
        return answers

    return store


@pytest.fixture
def graders(course):
    return [member(course, Role.GRADER, name) for name in ("ann", "ben", "cy")]


@pytest.fixture
def tag(question):
    """Saves `shown`, such as "101", on answers as they were when the test read them."""
    skills = list(api.skills_tested(question))

    def save(user, answers, shown="", **options):
        work = api.Save(
            question.pk,
            question.revision,
            {answer.pk: answer.revision for answer in answers},
            {skill: api.Verdict(digit == "1") for skill, digit in zip(skills, shown, strict=False)},
            **options,
        )
        return api.save(user.memberships.get(), work)

    return save


@pytest.fixture
def deal(question):
    def to(user, count=20, **options):
        grader = user.memberships.get()
        fresh = api.questions_for(grader).get(pk=question.pk)
        return api.deal(grader, fresh, options.pop("sitting", uuid.uuid4()), count=count, **options)

    return to


@pytest.fixture
def counted(course):
    """The tags that inference reads, as {"S000": "101"}. One that counts twice shows twice."""

    def read():
        evidence = evidence_of(course).evidence
        tags = {}
        for student, _, _, shown in sorted(evidence.tags.tolist()):
            code = evidence.students[student]
            tags[code] = tags.get(code, "") + str(int(shown))
        return tags

    return read
