"""How far a course is from its first dashboard, and what keeps marks out of it."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from ..courses.api import Course
from ..exams.api import Question, QuestionSkill
from ..responses.api import Answer


class Setup(NamedTuple):
    has_answers: bool
    has_map: bool
    has_links: bool
    uncounted: list[Question]  # Answered, but with no concept or no maximum.


def setup_of(course: Course) -> Setup:
    questions = Question.objects.filter(exam__course=course, voided=False).defer("text")
    answered = questions.filter(Exists(Answer.objects.filter(question=OuterRef("pk"))))
    mapped = Exists(QuestionSkill.objects.filter(question=OuterRef("pk")))
    marked = Exists(Answer.objects.filter(question=OuterRef("pk"), points__isnull=False))
    return Setup(
        has_answers=answered.exists(),
        has_map=questions.filter(mapped).exists(),
        has_links=course.links.exists(),
        uncounted=list(answered.filter(~mapped | Q(marked, maximum=None))),
    )
