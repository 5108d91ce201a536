"""All that is held about one student, as a zip that they can be given."""

import json
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.core.serializers.json import DjangoJSONEncoder

from knowzones.engine.zones.vocabulary import Zone

from ..courses.api import Student
from ..inference.api import status_of
from ..responses.api import Answer, Judgement, snapshot
from ..scans.api import Page
from ..validation.api import student_study

FORMAT = 1

Record = dict[str, Any]


def export_student(student: Student) -> bytes:
    """`student.json`, and the pages of their papers. It holds nothing of any other student."""
    file = BytesIO()
    with snapshot(), ZipFile(file, "w", ZIP_DEFLATED) as archive:
        record = _record(student)
        pages = Page.objects.filter(paper__student=student).select_related("paper__scan__exam")
        for page in pages.order_by("paper", "number"):
            name = f"papers/{page.paper_id}/page-{page.number}.jpg"
            archive.writestr(name, bytes(page.jpeg), ZIP_STORED)
            record["scanned_pages"].append({"exam": page.paper.scan.exam.name, "file": name})
        text = json.dumps(record, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
        archive.writestr("student.json", text)
    return file.getvalue()


def _record(student: Student) -> Record:
    course = student.course
    answers = student.answers.select_related("question__exam").prefetch_related(
        "replaced_marks", "judgements__author", "judgements__grade", "judgements__tags__concept"
    )
    in_order = answers.order_by("question__exam__date", "question__exam", "question__position")
    study = student_study(course, student).stored
    return {
        "format": FORMAT,
        "course": {"name": course.name, "term": course.term, "simulated": course.simulated},
        "student": {"id": student.code, "name": student.name, "section": student.section},
        "identifiers": list(student.identifiers.order_by("pk").values("kind", "value")),
        "answers": [_answer(answer) for answer in in_order],
        "zones": _zones(student),
        "validation": study.findings if study else None,
        "uploads": [
            {"uploaded_at": upload.uploaded_at, "kind": upload.kind, "state": upload.state}
            for upload in course.imports.all()
            if student.pk in upload.changes.get("students", {}).get("students", ())
        ],
        "share_links": list(student.share_links.values("created_at", "expires_at")),
        "scanned_pages": [],
    }


def _answer(answer: Answer) -> Record:
    question = answer.question
    return {
        "exam": question.exam.name,
        "date": question.exam.date,
        "question": question.name,
        "text": answer.text,
        "points": answer.points,
        "maximum": question.maximum,
        "earlier": [
            {"text": mark.text, "points": mark.points, "replaced_at": mark.replaced_at}
            for mark in answer.replaced_marks.all()
        ],
        "judgements": [_judgement(judgement) for judgement in answer.judgements.all()],
    }


def _judgement(judgement: Judgement) -> Record:
    grade = getattr(judgement, "grade", None)
    return {
        "by": judgement.grader_name or (judgement.author.name if judgement.author else ""),
        "at": judgement.created_at,
        "current": judgement.current,
        "comment": judgement.comment,
        "grade": grade and {"kind": grade.kind, "points": grade.points, "blank": grade.blank},
        "tags": [
            {
                "concept": tag.concept.name,
                "level": tag.get_level_display(),
                "shown": tag.shown,
                "comment": tag.comment,
            }
            for tag in judgement.tags.all()
        ],
    }


def _zones(student: Student) -> list[Record]:
    result = status_of(student.course).result
    if result is None or student.pk not in result.rows:
        return []
    row, found = result.rows[student.pk], result.assessment
    cells = found.graph.skills, found.zones[row].tolist(), found.probabilities[row].tolist()
    return [
        {
            "concept": skill.concept,
            "level": skill.level,
            "zone": Zone(zone).name.lower(),
            "probability": None if zone == Zone.NONE.value else round(probability, 4),
        }
        for skill, zone, probability in zip(*cells, strict=True)
    ]
