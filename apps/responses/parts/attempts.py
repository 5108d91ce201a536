"""An export holds a student's whole attempt, so it inherits nothing from an earlier one.

A question that the new attempt leaves unmarked loses an earlier export's mark. An answer with a new
text loses the tags and the mark that were given here for the old one. All stay in the history.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet

from knowzones.phrases import counted

from ..judgements import set_current
from ..marks import Cell, MarkChanges, comparable, write_marks
from ..models import Answer, Import, Judgement, ReplacedMark
from .run import Later, Record, Run


def apply(run: Run) -> Record | None:
    """Runs before the marks, whose undoing also brings back the marks and texts cleared here."""
    reading = run.reading
    if reading.bonuses is None or not (reading.marks or reading.answers):
        return None
    questions = [question.pk for (question,) in run.questions]
    rewritten = _clear(run, questions) if _stored(questions).exists() else set()
    current = _judgements(questions).filter(current=True).values_list("pk", "answer")
    retired = {pk: answer for pk, answer in current if answer in rewritten} if rewritten else {}
    set_current(retired, False)
    if rewritten:
        tagged = len(set(retired.values()))
        run.warnings.append(
            f"This replaces the text of {counted(len(rewritten), 'answer')}"
            + (f" ({tagged:,} tagged). " if tagged else ". ")
            + "Tags and marks given here for the old text stay in the history and stop counting."
        )
    return {
        "marked": bool(reading.marks),
        "questions": questions,
        "rewritten": sorted(rewritten),
        "retired": sorted(retired),
    }


def undo(upload: Import, record: Record, later: Later) -> None:
    """Each old text comes back with its own tags, and those of the new text join the history."""
    if not (rewritten := set(record["rewritten"])):
        return
    answers = Answer.objects.filter(question__in=record["questions"])
    by_hand = rewritten.intersection(answers.filter(source=None).values_list("pk", flat=True))
    rewritten.intersection_update(answers.filter(source=upload).values_list("pk", flat=True))
    rewritten |= by_hand
    judgements = _judgements(record["questions"]).exclude(source__state=Import.State.UNDONE)
    affected = {
        pk: answer for pk, answer in judgements.values_list("pk", "answer") if answer in rewritten
    }
    retired = set(record["retired"])
    set_current(affected.keys() - retired, False)
    set_current(affected.keys() & retired, True)

    # Written again as the upload's, a mark joins the history and then goes with its text.
    worked_on = by_hand | {answer for pk, answer in affected.items() if pk not in retired}
    changes = MarkChanges()
    rows = answers.values_list("pk", "question", "student", "points", "text")
    for pk, question, student, points, text in rows:
        if pk in worked_on:
            changes.changed.append((question, student, points, text))
            changes.replaced.append((pk, points, text, upload.pk))
    write_marks(changes, source=upload, author=upload.author)


def _clear(run: Run, questions: list[int]) -> set[int]:
    """Clear what the file's own marks and texts will not overwrite. Returns the rewritten."""
    reading, students = run.reading, run.student_ids
    texts = {(students[a.student], questions[a.question]): a.text for a in reading.answers}
    marked: set[Cell] = set()
    exported: set[int] = set()
    if marks := reading.marks:
        places = zip(marks.student.tolist(), marks.question.tolist(), strict=True)
        marked = {(students[student], questions[question]) for student, question in places}
        exported = set(_stored(questions).filter(_exported(run)).values_list("pk", flat=True))
    sat = {student for student, _ in marked | texts.keys()}
    given_here = set(_stored(questions).filter(_given_here()).values_list("pk", flat=True))

    changes, rewritten, cleared, kept = MarkChanges(), set(), 0, 0
    stored = _stored(questions).values_list("student", "question", "pk", "points", "text", "source")
    for student, question, pk, points, text, source in stored:
        if student not in sat:
            continue
        unmarked = points is not None and (student, question) not in marked
        stale = unmarked and pk in exported and pk not in given_here
        new_text = texts.get((student, question), "" if texts or stale else text)
        if text and new_text != text and comparable(new_text) != comparable(text):
            rewritten.add(pk)
            stale |= unmarked and pk in given_here
            kept += unmarked and not stale
        if stale or (text and not new_text):
            changes.changed.append((question, student, None if stale else points, new_text))
            changes.replaced.append((pk, points, text, source))
            cleared += stale
    write_marks(changes, source=run.upload, author=run.upload.author)
    if cleared:
        run.warnings.append(
            f"This clears {counted(cleared, 'mark')}, where the attempt that now counts has none."
        )
    if kept:
        run.warnings.append(
            f"This changes the text of {counted(kept, 'answer')} and not the mark that another "
            "file gave. If these are new attempts, upload their marks too."
        )
    return rewritten


def _stored(questions: list[int]) -> QuerySet[Answer]:
    return Answer.objects.filter(question__in=questions)


def _judgements(questions: list[int]) -> QuerySet[Judgement]:
    return Judgement.objects.filter(answer__question__in=questions)


def _exported(run: Run) -> Q:
    """A mark from the instructor's own table stays theirs when an export supplies its text."""
    exports = run.course.imports.filter(state=Import.State.APPLIED, changes__has_key="attempts")
    same = ReplacedMark.objects.filter(answer=OuterRef("pk"), points=OuterRef("points"))
    return Q(~Exists(same.exclude(source__in=exports)), source__in=exports)


def _given_here() -> Q:
    """By hand, though an import has since supplied the text; or from the key."""
    by_hand = Q(source=None, points=OuterRef("points"))
    from_key = Q(source=OuterRef("source"), replaced_by=None)
    earlier = ReplacedMark.objects.filter(by_hand | from_key, answer=OuterRef("pk"))
    return Q(source=None) | Q(Exists(earlier))
