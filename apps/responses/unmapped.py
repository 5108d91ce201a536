"""A map that leaves out some of its exam's questions is more often a slip than meant."""

from collections.abc import Sequence

from knowzones.formats import Decision
from knowzones.phrases import listed

from ..exams.api import Question
from .parts.run import Run


def ask_about_unmapped(runs: Sequence[Run]) -> None:
    """Once every file is in, ask about each exam that this upload leaves partly mapped."""
    by_exam: dict[int, list[Run]] = {}
    for run in runs:
        for exam_id in run.upload.changes.get("questions", {}).get("exams", ()):
            by_exam.setdefault(exam_id, []).append(run)
    for exam_id, own in by_exam.items():
        questions = Question.objects.filter(exam=exam_id)
        missing = questions.filter(skills=None, voided=False)
        maps = [run for run in own if run.reading.map]
        if not maps:
            new = [pk for run in own for pk in run.upload.changes["questions"]["new_questions"]]
            missing = missing.filter(pk__in=new)
        if missing and questions.filter(skills__isnull=False).exists():
            _ask(own, list(missing), maps[0].upload.name if maps else "the exam's map")


def _ask(runs: list[Run], missing: list[Question], map_name: str) -> None:
    named = (
        (run, f"row {entry.row}")
        for run in runs
        for entry, questions in zip(run.reading.questions, run.questions, strict=True)
        if missing[0] in questions
    )
    run, place = next(named, (next((run for run in runs if run.reading.map), runs[0]), ""))
    names = listed([question.name for question in missing])
    subject = f"Question {names} is" if len(missing) == 1 else f"Questions {names} are"
    run.ask(
        Decision(
            key=f"unmapped {names}",
            prompt=f"{subject} missing from {map_name}.",
            choices={"accept": "Import anyway. I will type the missing concepts afterwards."},
            place=place,
            remedy="A question with no concepts gives no evidence: add it to the map.",
        )
    )
