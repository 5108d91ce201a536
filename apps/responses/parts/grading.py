"""Sets what a file says of how each question is marked: maximum, pass share, format, purpose."""

from typing import cast

from knowzones.formats.joining import check_same_maximum
from knowzones.phrases import listed

from ...exams.api import Question, QuestionChanges, update_questions
from ..marks import check_maxima, check_maximum
from ..models import Import
from .run import Later, Record, Run

FIELDS = ("maximum", "pass_share", "format", "purpose")


def apply(run: Run) -> Record | None:
    changes, edits, stated, moved = {}, [], [], []
    if run.reading.kind == "map":
        _check_against_marks(run)
    for entry, questions in zip(run.reading.questions, run.questions, strict=True):
        given = {field: value for field in FIELDS if (value := getattr(entry, field))}
        for question in questions:
            stated += [[question.pk, field] for field in given]
            change = {f: value for f, value in given.items() if value != getattr(question, f)}
            if "maximum" in change:
                with run.at(entry.row):
                    check_maximum(question=question, maximum=entry.maximum)
                if question.maximum:
                    moved.append(f"{question.name} from {question.maximum:g} to {entry.maximum:g}")
            if change:
                changes[question] = cast(QuestionChanges, change)
                edits += [[question.pk, f, getattr(question, f), new] for f, new in change.items()]
    if not stated:
        return None
    update_questions(run.course, changes)
    if moved:
        run.warnings.append(f"This changes the maximum of {listed(moved)}.")
    return {"stated": stated, "edits": edits}


def undo(upload: Import, record: Record, later: Later) -> None:
    """A value that has since been changed by hand stays, and so does one that a later file gave."""
    restated = {(pk, field) for _, other in later for pk, field in other["stated"]}
    for pk, field, old, new in record["edits"]:
        if (pk, field) not in restated:
            Question.objects.filter(pk=pk, **{field: new}).update(**{field: old})


def check(record: Record) -> None:
    check_maxima([pk for pk, field, _, _ in record["edits"] if field == "maximum"])


def _check_against_marks(run: Run) -> None:
    """A map that comes later may correct a maximum, but one that comes with the marks may not."""
    stated = {
        question.pk: entry.maximum
        for entry, questions in zip(run.reading.questions, run.questions, strict=True)
        for question in questions
    }
    for marks in (each for each in run.earlier if each.reading.marks):
        for entry, (question,) in zip(marks.reading.questions, marks.questions, strict=True):
            check_same_maximum(marks.reading, entry, stated.get(question.pk), run.reading.file)
