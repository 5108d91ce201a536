"""An exam's points, for the platform that keeps the grades."""

import io
from collections import defaultdict

import numpy as np
from django.db.models import Exists, OuterRef, Q
from django.http import FileResponse
from django.utils.text import slugify

from knowzones.errors import InputError
from knowzones.formats import QuestionEntry, StudentEntry, write_csv, write_xlsx
from knowzones.formats.points import ExamPoints

from ..courses.api import Course, download
from ..exams.api import Exam
from .bulk import array_of, snapshot
from .models import Answer, Judgement
from .parts.bonuses import bonuses_in

LAYOUTS = {"canvas": "csv", "moodle": "csv", "xlsx": "xlsx"}  # With each one's suffix.


def points_of(exam: Exam, *, drawn: bool = False) -> ExamPoints:
    """A student has a total once every question that is not voided has a mark.

    With `drawn`, a question for which a student has neither answer nor mark was not asked of them.
    """
    with snapshot():
        students = _students(exam.course)
        questions = list(exam.questions.defer("text"))
        tagged = Exists(Judgement.objects.filter(answer=OuterRef("pk"), current=True))
        answers = Answer.objects.filter(
            Q(points__isnull=False) | ~Q(text="") | tagged, question__exam=exam
        )
        cells = array_of(answers, student="i8", question="i8", points="f8")
        bonuses = bonuses_in(exam.course, [each.pk for each in questions if not each.voided])
    ids = np.array([question.pk for question in questions], "i8")
    by_id = ids.argsort()
    rows = np.searchsorted(list(students), cells["student"])
    columns = by_id[np.searchsorted(ids, cells["question"], sorter=by_id)]
    points = np.full((len(students), len(questions)), np.nan)
    points[rows, columns] = cells["points"]

    counted = np.array([not question.voided for question in questions], bool)
    asked = np.full(points.shape, not drawn)
    asked[rows, columns] = True
    asked &= counted
    totals = np.where(asked.any(axis=1), np.where(asked, points, 0).sum(axis=1), np.nan)
    earners = np.searchsorted(list(students), [student for student, _ in bonuses])
    np.add.at(totals, earners, list(bonuses.values()))
    maxima = np.array([question.maximum for question in questions], float)
    possible = np.where(asked, maxima, 0).sum(axis=1).max(initial=0)
    return ExamPoints(
        exam.name,
        list(students.values()),
        [QuestionEntry(question.name, 0, question.maximum) for question in questions],
        points,
        totals,
        round(float(possible), 6) if possible > 0 else None,
    )


def points_file(exam: Exam, layout: str, *, drawn: bool = False) -> bytes:
    """The exam's points in one of `LAYOUTS`."""
    if layout not in LAYOUTS:
        raise InputError(f"Points can be downloaded as {', '.join(LAYOUTS)}.")
    points, file = points_of(exam, drawn=drawn), io.BytesIO()
    if layout == "xlsx":
        write_xlsx({"Points": points.by_question()}, file)
    else:
        write_csv(points.for_canvas() if layout == "canvas" else points.for_moodle(), file)
    return file.getvalue()


def download_points(exam: Exam, layout: str, *, drawn: bool = False) -> FileResponse:
    name = f"{slugify(exam.name, allow_unicode=True)}-points-{layout}".removesuffix("-xlsx")
    return download(points_file(exam, layout, drawn=drawn), f"{name}.{LAYOUTS[layout]}")


def _students(course: Course) -> dict[int, StudentEntry]:
    """By id, in its order. Of two identifiers of one kind, the older is the one to give back."""
    identifiers: dict[int, dict[str, str]] = defaultdict(dict)
    stored = course.identifiers.order_by("pk").values_list("student", "kind", "value")
    for student, kind, value in stored:
        identifiers[student].setdefault(kind, value)
    return {
        student.pk: StudentEntry(
            identifiers[student.pk] or {"id": student.code}, 0, student.name, (student.section,)
        )
        for student in course.students.order_by("pk")
    }
