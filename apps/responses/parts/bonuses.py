"""Points above a question's maximum, or below zero. Zones ignore them, and totals keep them."""

from collections.abc import Collection

from ...courses.api import Course
from ..models import Answer, Import
from .run import Record, Run


def apply(run: Run) -> Record | None:
    if not run.reading.bonuses:
        return None
    given = {
        (run.student_ids[student], run.questions[question][0].pk): bonus
        for (student, question), bonus in run.reading.bonuses.items()
    }
    answers = Answer.objects.filter(question__in={question for _, question in given})
    rows = answers.values_list("student", "question", "pk", "points")
    return {"answers": [[pk, points, given[s, q]] for s, q, pk, points in rows if (s, q) in given]}


def bonuses_in(course: Course, question_ids: Collection[int]) -> dict[tuple[int, int], float]:
    """By student and question. One lapses when its mark is changed, or a later export lacks it."""
    exports = course.imports.filter(state=Import.State.APPLIED, changes__attempts__marked=True)
    if not exports.filter(changes__has_key="bonuses").exists():
        return {}
    answers = Answer.objects.filter(question__in=question_ids)
    stored = {row[0]: row[1:] for row in answers.values_list("pk", "student", "question", "points")}
    found: dict[tuple[int, int], float] = {}
    for changes in exports.order_by("applied_at", "pk").values_list("changes", flat=True):
        students, questions = (set(changes["marks"][key]) for key in ("students", "questions"))
        found = {(s, q): b for (s, q), b in found.items() if not (s in students and q in questions)}
        for pk, points, bonus in changes.get("bonuses", {}).get("answers", ()):
            if pk in stored and stored[pk][2] == points:
                found[stored[pk][:2]] = bonus
    return found
