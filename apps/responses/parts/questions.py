"""Finds or creates the exams and questions that a file names."""

import datetime

from knowzones.errors import InputError
from knowzones.formats import QuestionEntry
from knowzones.phrases import listed

from ...courses.api import Course
from ...exams.api import Exam, Question, create_exam, find_questions, questions_named
from ..destinations import Destination, destinations_for
from .run import Record, Run, abandoned, tally, unused


def apply(run: Run) -> Record | None:
    reading = run.reading
    if not reading.questions:
        return None
    if run.route.refusal:
        raise InputError(run.route.refusal, file=reading.file)
    homes = [destinations_for(entry.name, entry.exam, run.route) for entry in reading.questions]
    for entry, home in zip(reading.questions, homes, strict=True):
        if not home:
            raise reading.error_at(entry.row, _unknown(entry))
    record: Record = {"exams": [], "new_exams": [], "questions": [], "new_questions": []}
    run.questions = [[] for _ in reading.questions]
    for destination in run.route.destinations:
        entries = {
            at: reading.questions[at] for at, home in enumerate(homes) if destination in home
        }
        names = [entry.name for entry in entries.values()]
        is_new = destination.exam_id is None
        exam = _exam(run, destination, list(entries.values()))
        known = find_questions(exam, names)
        unknown = [entry for entry in entries.values() if entry.name not in known]
        if unknown and reading.kind == "tags":
            raise reading.error_at(unknown[0].row, _unknown(unknown[0]))
        questions = questions_named(exam, names)
        for at, entry in entries.items():
            run.questions[at].append(questions[entry.name])

        counts = {"new": len(unknown), "found in the exam": len(known)}
        where = f"{exam.name}: " if len(run.route.destinations) > 1 else ""
        run.effects.append(where + tally("question", counts))
        if unknown and reading.kind == "map" and destination.marked:
            run.warnings.append(
                f"{exam.name} has no marks for {listed([entry.name for entry in unknown])}."
            )
        record["exams"].append(exam.pk)
        record["new_exams"] += [exam.pk] if is_new else []
        record["questions"] += [question.pk for question in questions.values()]
        record["new_questions"] += [questions[entry.name].pk for entry in unknown]
    return record


def tidy(course: Course, undone: list[Record], applied: list[Record]) -> None:
    leftovers = abandoned("questions", undone, applied)
    unused(Question.objects.filter(exam__course=course, pk__in=leftovers, text="")).delete()
    unused(course.exams.filter(pk__in=abandoned("exams", undone, applied))).delete()


def _exam(run: Run, destination: Destination, entries: list[QuestionEntry]) -> Exam:
    if destination.exam_id:
        return run.course.exams.get(pk=destination.exam_id)
    date = min((entry.date for entry in entries if entry.date), default=None)
    if run.route.new and (typed := run.upload.choices.get("date")):
        try:
            date = datetime.date.fromisoformat(typed)
        except ValueError:
            raise InputError(f"The exam's date must be like 2027-03-31, not {typed}.") from None
    exam = create_exam(run.course, destination.name, date)
    destination.exam_id, destination.date = exam.pk, exam.date
    return exam


def _unknown(entry: QuestionEntry) -> str:
    return (
        f"question {entry.name} is not in the exam that this file goes to. "
        "Choose another exam, or upload that exam's marks or map first"
    )
