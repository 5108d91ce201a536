"""Stores what questions ask. A results file has only the bare words, so it fills gaps alone."""

from typing import Any, cast

from knowzones.phrases import counted, listed

from ...exams.api import Question, QuestionChanges, contents_of, store_pictures, update_questions
from ..models import Import
from .run import Later, Record, Run, refuse_if

TOGETHER = ("kind", "options", "key")


def apply(run: Run) -> Record | None:
    changes, edits = {}, []
    for entry, questions in zip(run.reading.questions, run.questions, strict=True):
        stated: dict[str, Any] = dict(contents_of(entry))
        for question in questions:
            given = stated
            if run.reading.kind != "questions":
                settled = TOGETHER if question.options or question.key else ()
                given = {
                    f: v for f, v in stated.items() if not (getattr(question, f) or f in settled)
                }
            elif question.key and not question.options and not stated["key"]:
                # The key that came with the results outlasts a question paper that has none.
                given = {
                    f: v
                    for f, v in stated.items()
                    if f != "key" and (stated["options"] or f != "kind")
                }
            if change := {f: value for f, value in given.items() if value != getattr(question, f)}:
                changes[question] = cast(QuestionChanges, change)
                edits.append((question, {field: getattr(question, field) for field in change}))
    if not changes:
        return None
    store_pictures(run.course, run.reading.media.values())
    update_questions(run.course, changes)
    if run.reading.media:
        run.effects.append(f"{counted(len(run.reading.media), 'picture')}.")
    for field in ("text", "key"):
        if replaced := [question.name for question, old in edits if old.get(field)]:
            run.warnings.append(f"This replaces the {field} of {listed(replaced)}.")
    return {"edits": [[q.pk, old, {field: getattr(q, field) for field in old}] for q, old in edits]}


def undo(upload: Import, record: Record, later: Later) -> None:
    """A question that has since been edited by hand stays as it is."""
    ours = {(pk, field) for pk, old, _ in record["edits"] for field in old}
    refuse_if(
        later,
        lambda other: any((pk, field) in ours for pk, old, _ in other["edits"] for field in old),
        "changed the same questions",
    )
    stored = Question.objects.in_bulk([pk for pk, _, _ in record["edits"]])
    changes = {
        stored[pk]: old
        for pk, old, new in record["edits"]
        if pk in stored and all(getattr(stored[pk], field) == new[field] for field in new)
    }
    update_questions(upload.course, changes)
