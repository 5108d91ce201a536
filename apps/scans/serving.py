"""Which pages hold an answer, and who may see a page."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import F
from django.urls import reverse

from ..exams.api import Question
from .models import Page, Scan


def page_urls(question: Question, students: Iterable[int] | None = None) -> dict[int, list[str]]:
    """The images of the pages that hold each student's answer, by student id, in one query.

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
    urls = defaultdict(list)
    for student, course, page in pages.values_list(
        "paper__student", "paper__student__course", "pk"
    ):
        urls[student].append(reverse("scans:page", args=[course, page]))
    return dict(urls)
