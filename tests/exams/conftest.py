import pytest

from knowzones.apps.courses.api import Person, enrol
from knowzones.apps.exams import api
from knowzones.apps.responses.api import Mark, store_marks


@pytest.fixture
def exam(course):
    return api.create_exam(course, "Midterm")


@pytest.fixture
def questions(course, exam):
    """Three unmapped questions out of 5. One student has 4 on the first."""
    made = list(api.questions_named(exam, ["Q1", "Q2", "Q3"]).values())
    api.update_questions(course, {question: {"maximum": 5} for question in made})
    [student] = enrol(course, [Person({"id": "007"})])
    store_marks(course, {(student, made[0].pk): Mark(4)})
    return made
