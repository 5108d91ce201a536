"""Which pages hold an answer, and their images. The caller decides who may see them."""

import io
from collections import defaultdict
from collections.abc import Iterable

from django.db.models import F, QuerySet
from PIL import Image

from knowzones.formats.papers import jpeg

from ..courses.api import Course
from ..exams.api import Question
from .models import Page, Scan

COVER = "#dfddd5"


def scans_of(course: Course) -> QuerySet[Scan]:
    return Scan.objects.filter(exam__course=course).select_related("exam").defer("created_answers")


def pages_of(course: Course) -> QuerySet[Page]:
    return Page.objects.filter(paper__scan__exam__course=course).only("pk")


def pages_holding(
    question: Question, students: Iterable[int] | None = None
) -> dict[int, list[int]]:
    """The ids of the pages that hold each student's answer, in order, by student id. One query.

    A student with no scanned answer is left out. With no `students`, all are looked up.
    """
    pages = Page.objects.filter(
        paper__scan__state=Scan.State.APPLIED,
        paper__scan__placements__question=question,
        paper__scan__placements__page=F("number"),
        paper__student__isnull=False,
    ).order_by("paper__scan", "number")
    if students is not None:
        pages = pages.filter(paper__student__in=list(students))
    found = defaultdict(list)
    for student, page in pages.values_list("paper__student", "pk"):
        found[student].append(page)
    return dict(found)


def page_jpeg(page_id: int, *, hide_name: bool) -> bytes:
    """The page's image. Hiding the name paints over the top of a first page."""
    page = Page.objects.values_list("jpeg", "number", "paper__scan__name_share")
    data, number, share = page.get(pk=page_id)
    if not (hide_name and number == 1 and share):
        return bytes(data)
    picture = Image.open(io.BytesIO(data)).convert("RGB")
    picture.paste(COVER, (0, 0, picture.width, round(picture.height * share)))
    return jpeg(picture)
