"""An exam's questions, and how each is marked."""

import math
from collections.abc import Iterable, Mapping
from typing import TypedDict

from django.dispatch import Signal

from knowzones.engine.zones.vocabulary import name_key
from knowzones.errors import InputError
from knowzones.formats.questions.markup import clean

from ..courses.api import Course, changing
from ..graphs.api import tidy_name
from .mapping import set_skills
from .models import Exam, Question

maximum_changing = Signal()
"""Sent with `question` and its new `maximum` (None: unknown), under the course's lock, when a
maximum is first given, lowered or cleared. A receiver refuses by raising `InputError`."""


class QuestionChanges(TypedDict, total=False):
    name: str
    text: str  # HTML, which is cleaned here.
    title: str
    kind: str
    options: list[dict[str, str]]
    key: list[str]
    suggestions: list[str]
    maximum: float | None
    pass_share: float
    format: str
    purpose: str
    voided: bool


def find_questions(exam: Exam, names: Iterable[str]) -> dict[str, Question]:
    """The question that each of `names` means, under the spelling given, if there is one."""
    by_key = {name_key(question.name): question for question in exam.questions.all()}
    return {name: by_key[key] for name in names if (key := name_key(name)) in by_key}


def questions_named(exam: Exam, names: Iterable[str]) -> dict[str, Question]:
    """Like `find_questions`, but unknown ones are added at the end, in the order given."""
    names = list(names)
    with changing(exam.course):
        found = find_questions(exam, names)
        last = max(exam.questions.values_list("position", flat=True), default=0)
        new: dict[str, Question] = {}
        for name in names:
            if name not in found and (key := name_key(name)) not in new:
                new[key] = Question(
                    exam=exam, name=tidy_name(name, "question"), position=last + len(new) + 1
                )
        Question.objects.bulk_create(new.values())
        return find_questions(exam, names)


def update_questions(course: Course, changes: Mapping[Question, QuestionChanges]) -> None:
    """Make all of the changes, to the rows and to the objects given, or none."""
    with changing(course):
        # Others may have changed a question since the caller read it.
        stored = Question.objects.filter(exam__course=course).in_bulk([q.pk for q in changes])
        for question, change in changes.items():
            if question.pk not in stored:
                raise InputError(f"Question {question.name} has been deleted.")
            _check(stored[question.pk], change)
        changes = {q: _cleaned(stored[q.pk], change) for q, change in changes.items()}
        for question, change in changes.items():
            for field, value in change.items():
                setattr(stored[question.pk], field, value)
                setattr(question, field, value)
        if fields := {field for change in changes.values() for field in change}:
            Question.objects.bulk_update(stored.values(), sorted(fields), batch_size=100)


def move_question(question: Question, place: int) -> None:
    """Make it the exam's question number `place`, counted from 1."""
    with changing(question.exam.course):
        order = list(question.exam.questions.exclude(pk=question.pk))
        order.insert(max(place - 1, 0), question)
        for position, each in enumerate(order, 1):
            each.position = position
        Question.objects.bulk_update(order, ["position"], batch_size=100)


def free_name(exam: Exam, name: str, keeper: Question | None = None) -> str:
    name = tidy_name(name, "question")
    if (holder := find_questions(exam, [name]).get(name)) and holder != keeper:
        raise InputError(f"This exam already has a question named “{holder.name}”.")
    return name


def delete_question(question: Question) -> None:
    """Delete the question with its marks. Voiding it keeps them."""
    with changing(question.exam.course):
        set_skills(question.exam.course, {question: ()})
        question.delete()


def _cleaned(question: Question, change: QuestionChanges) -> QuestionChanges:
    change = change.copy()
    if "name" in change:
        change["name"] = free_name(question.exam, change["name"], keeper=question)
    if "text" in change:
        change["text"] = clean(change["text"])
    if "options" in change:
        change["options"] = [each | {"html": clean(each["html"])} for each in change["options"]]
    return change


def _check(question: Question, change: QuestionChanges) -> None:
    if not 0 < change.get("pass_share", 1) <= 1:
        raise InputError(f"The pass share of {question.name} must be above 0% and at most 100%.")
    if change.get("format", "") not in ("", *Question.Format.values):
        raise InputError(f"The format of {question.name} must be choice, unclear or blank.")
    if change.get("purpose", "") not in ("", *Question.Purpose.values):
        raise InputError(f"The purpose of {question.name} must be open, direct or blank.")
    old, new = question.maximum, change.get("maximum", question.maximum)
    if new is not None and not 0 < new < math.inf:
        raise InputError(f"The maximum of {question.name} must be a number above 0.")
    if new != old and (new is None or old is None or new < old):
        maximum_changing.send(Question, question=question, maximum=new)
