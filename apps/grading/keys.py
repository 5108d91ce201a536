"""Marking choice questions from their key."""

import re
from functools import cache

from knowzones.engine.zones.vocabulary import name_key

from ..courses.api import User, changing
from ..exams.api import Question
from ..responses.api import Mark, store_marks

KEYED = (Question.Kind.CHOICE, Question.Kind.SEVERAL)


def has_key(question: Question) -> bool:
    return question.kind in KEYED and bool(question.key and question.options and question.maximum)


def mark_from_key(question: Question, author: User, *, again: bool = False) -> int:
    """Give full marks for exactly the right options, and zero for others. Returns how many changed.

    An answer that names no option, or could mean two, is left for a person. Marks that are already
    there stay, unless `again`.
    """
    if not has_key(question) or not _marks(question, again):
        return 0
    course = question.exam.course
    with changing(course):
        marks = _marks(question, again)  # A grader may have marked one before the lock was taken.
        store_marks(course, marks, author, from_key=True)
    return len(marks)


def awaiting_key(question: Question) -> set[int]:
    """The students whose unmarked answers the key can mark."""
    return {student for student, _ in _marks(question, False)} if has_key(question) else set()


def _marks(question: Question, again: bool) -> dict[tuple[int, int], Mark]:
    answers = question.answers.exclude(text="")
    chosen_in = cache(lambda text: _chosen(text, question.options))
    marks = {}
    for student, text, old in (answers if again else answers.filter(points=None)).values_list(
        "student", "text", "points"
    ):
        if chosen := chosen_in(text):
            points = question.maximum if chosen == set(question.key) else 0.0
            if points != old:
                marks[student, question.pk] = Mark(points)
    return marks


def _chosen(text: str, options: list[dict[str, str]]) -> set[str]:
    """The labels of the options that `text` names, by their words or their labels."""
    meanings: dict[str, set[str]] = {}
    for option in options:
        label, words = option["label"], option["text"]
        for spelling in (words, label, f"({label})", f"{label})", f"{label}. {words}"):
            meanings.setdefault(name_key(spelling), set()).add(label)
    letters = list(text) if text.isalpha() and text.isupper() else [text]
    for parts in ([text], re.split(r"[;\n]", text), re.split(r"[,;\n]", text), letters):
        named = [meanings.get(name_key(part), set()) for part in parts if part.strip()]
        if all(named):
            return set().union(*named) if all(len(labels) == 1 for labels in named) else set()
    return set()
