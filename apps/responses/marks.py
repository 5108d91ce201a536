"""Storing marks, and the history of those that they replace."""

import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.dispatch import Signal

from knowzones.errors import InputError

from ..courses.api import Course, User, changing
from ..exams.api import Question
from . import bulk
from .models import Answer, Import, Judgement, ReplacedMark, Tag

Cell = tuple[int, int]  # A student's id and a question's.

discarding_answers = Signal()
"""Sent before empty answers are deleted. A receiver returns a condition on those that must stay."""


class Mark(NamedTuple):
    """What is left empty keeps its stored value."""

    points: float | None
    text: str = ""


Row = tuple[int, int, float | None, str]  # Question, student, points, text.
FIELDS = ("question_id", "student_id", "points", "text", "source_id")
OVERWRITE = (
    "ON CONFLICT (question_id, student_id) DO UPDATE SET points = excluded.points,"
    " text = excluded.text, source_id = excluded.source_id,"
    f" revision = {Answer._meta.db_table}.revision + 1"
)


@dataclass
class MarkChanges:
    """How marks differ from those stored. Only good while the course stays locked."""

    new: list[Row] = field(default_factory=list)
    changed: list[Row] = field(default_factory=list)
    # For each of `changed`, what it replaces: answer, points, text, source.
    replaced: list[tuple[int, float | None, str, int | None]] = field(default_factory=list)
    same: int = 0


def store_marks(
    course: Course,
    marks: Mapping[Cell, Mark],
    author: User | None = None,
    *,
    from_key: bool = False,
) -> None:
    """Store all of the marks and answer texts, or none.

    A mark `from_key` is nobody's work: it belongs to its answer's import, and is undone with it.
    """
    with changing(course):
        questions = check_cells(course, marks)
        rows = sorted((question, student, *mark) for (student, question), mark in marks.items())
        write_marks(compare_marks(rows), author=author, keep_sources=from_key)
        check_maxima(questions)


def comparable(text: str) -> str:
    """An answer's text, without the differences that mean nothing."""
    # Case and indentation are kept: they are the difference between Co and CO, or two programs.
    lines = unicodedata.normalize("NFC", text).rstrip().splitlines()
    return "\n".join(line.rstrip() for line in lines) if len(lines) > 1 else "".join(lines).strip()


def check_cells(course: Course, cells: Collection[Cell]) -> set[int]:
    """Refuse students and questions from outside the course. Returns the questions' ids."""
    students, questions = {cell[0] for cell in cells}, {cell[1] for cell in cells}
    if students - set(course.students.values_list("pk", flat=True)):
        raise InputError("One of these students is not in the course.")
    if Question.objects.filter(exam__course=course, pk__in=questions).count() < len(questions):
        raise InputError("One of these questions is not in the course.")
    return questions


def compare_marks(rows: Iterable[Row]) -> MarkChanges:
    """`rows` must be grouped by question."""
    changes = MarkChanges()
    for question, marks in groupby(rows, key=lambda row: row[0]):
        answers = Answer.objects.filter(question=question)
        fields = answers.values_list("student", "pk", "points", "text", "source")
        stored = {answer[0]: answer[1:] for answer in fields}
        if not stored:
            changes.new += marks
            continue
        for row in marks:
            if (old := stored.get(row[1])) is None:
                changes.new.append(row)
                continue
            points, text = old[1] if row[2] is None else row[2], row[3] or old[2]
            if points == old[1] and text == old[2]:
                changes.same += 1
            else:
                changes.changed.append((question, row[1], points, text))
                changes.replaced.append(old)
    return changes


def write_marks(
    changes: MarkChanges,
    *,
    source: Import | None = None,
    author: User | None = None,
    keep_sources: bool = False,
) -> None:
    source_id = source.pk if source else None
    stamp = (source_id, author.pk if author else None, bulk.now())
    bulk.insert(
        ReplacedMark,
        ("answer_id", "points", "text", "source_id", "replaced_by_id", "author_id", "replaced_at"),
        (old + stamp for old in changes.replaced),
    )
    bulk.insert(Answer, FIELDS, ((*row, source_id) for row in changes.new))
    changed = zip(changes.changed, changes.replaced, strict=True)
    rows = ((*row, old[3] if keep_sources else source_id) for row, old in changed)
    bulk.insert(Answer, FIELDS, rows, OVERWRITE)


def withdraw_marks(source: Import, question_ids: Collection[int]) -> None:
    """Put back what `source` replaced. A mark that someone has changed since stays."""
    # An import can write one answer twice, and the second time it replaces itself.
    replaced = source.replaced.filter(answer__source=source).exclude(source=source)
    rows = replaced.values_list("answer__question", "answer__student", "points", "text", "source")
    bulk.insert_from(Answer, FIELDS, rows, OVERWRITE)
    added = Answer.objects.filter(question__in=question_ids, source=source)
    _discard(added, Import.objects.filter(Q(state=Import.State.UNDONE) | Q(pk=source.pk)))
    added.update(points=None, text="", source=None, revision=F("revision") + 1)


def discard_empty_answers(question_ids: Collection[int]) -> None:
    """Delete the answers that hold nothing, and whose whole history is of undone imports."""
    bare = Answer.objects.filter(question__in=question_ids, points=None, text="")
    _discard(bare, Import.objects.filter(state=Import.State.UNDONE))


def _discard(answers: QuerySet[Answer], undone: QuerySet[Import]) -> None:
    """Delete those of `answers` that no app needs, and that have no history but of `undone`."""
    of_undone = Q(replaced_by__in=undone) | Q(replaced_by=None, source__in=undone)  # From the key.
    tags = Judgement.objects.filter(answer=OuterRef("pk"))
    marks = ReplacedMark.objects.filter(answer=OuterRef("pk"))
    for _, needed in discarding_answers.send(Answer):
        answers = answers.exclude(needed)
    unused = answers.filter(
        ~Exists(tags.exclude(source__in=undone)), ~Exists(marks.exclude(of_undone))
    )
    # Asked from the side of the history, of which most answers have none.
    in_unused = Exists(unused.filter(pk=OuterRef("answer")))
    judgements = Judgement.objects.filter(in_unused, source__in=undone)
    bulk.delete(Tag.objects.filter(judgement__in=judgements))
    bulk.delete(judgements)
    bulk.delete(ReplacedMark.objects.filter(in_unused, of_undone))
    bulk.delete(answers.filter(~Exists(tags), ~Exists(marks)))


def check_maxima(question_ids: Collection[int]) -> None:
    above = Answer.objects.filter(question=OuterRef("pk"), points__gt=OuterRef("maximum"))
    for question in Question.objects.filter(Exists(above), pk__in=question_ids):
        check_maximum(question=question, maximum=question.maximum)


def check_maximum(*, question: Question, maximum: float | None, **_: Any) -> None:
    """Refuse a maximum that a stored mark is above, or none at all for a marked question."""
    if maximum is None:
        if Answer.objects.filter(question=question, points__isnull=False).exists():
            raise InputError(f"{question.name} has marks, so it needs a maximum.")
        return
    above = Answer.objects.filter(question=question, points__gt=maximum)
    if answer := above.order_by("-points", "student").first():
        origin = f" (from {answer.source.name})" if answer.source else ""
        raise InputError(
            f"Student {answer.student.code}’s mark of {answer.points:g} on {question.name}{origin} "
            f"is above the maximum of {maximum:g}."
        )
