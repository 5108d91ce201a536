"""Saying where each question is, turning matched papers into answers, and taking that back."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef

from knowzones.errors import InputError

from ..courses.api import changing
from ..exams.api import Question
from ..responses.api import Answer, discard_empty_answers
from .models import Page, Placement, Scan
from .rendering import stop_rendering


def page_count(scan: Scan) -> int:
    """Of its longest paper."""
    return Page.objects.filter(paper__scan=scan).aggregate(most=Max("number"))["most"] or 0


def parse_pages(text: str, question: str) -> list[int]:
    """Such as "2", "2-4" or "2, 8"."""
    pages: set[int] = set()
    for part in re.sub(r"\s*[-–]\s*", "-", text).replace(",", " ").replace(";", " ").split():
        span = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", part)
        if not span or int(span[2] or span[1]) < int(span[1]):
            raise InputError(f"The pages of {question} must be like 2, or 2-3, not “{text}”.")
        pages.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return sorted(pages)


def placements_of(scan: Scan) -> dict[int, list[int]]:
    """The pages of each question, by its id."""
    pages = defaultdict(list)
    for question, page in scan.placements.order_by("page").values_list("question", "page"):
        pages[question].append(page)
    return dict(pages)


@transaction.atomic
def place_questions(
    scan: Scan, pages: Mapping[Question, Collection[int]], name_share: float | None = None
) -> None:
    """Say which pages hold each question, and how much of page 1 is covered to hide the name."""
    Scan.objects.select_for_update().get(pk=scan.pk).check_open()
    last = page_count(scan)
    for question, numbers in pages.items():
        if question.exam_id != scan.exam_id:
            raise InputError(f"{question.name} is not in this exam.")
        if wrong := [number for number in numbers if not 1 <= number <= last]:
            raise InputError(f"{question.name} cannot be on page {wrong[0]}: the last is {last}.")
    if name_share is not None:
        if not 0 <= name_share <= 0.5:
            raise InputError("From 0% to 50% of page 1 can be covered.")
        scan.name_share = name_share
        scan.save(update_fields=["name_share"])
    scan.placements.all().delete()
    Placement.objects.bulk_create(
        Placement(scan=scan, question=question, page=number)
        for question, numbers in pages.items()
        for number in set(numbers)
    )


def apply_scan(scan: Scan) -> int:
    """Give each matched student an answer to each placed question. Returns how many there are.

    An answer that exists already keeps its mark and tags, and gains the pages.
    """
    with changing(scan.exam.course):
        Scan.objects.select_for_update().get(pk=scan.pk).check_open()
        if not scan.placements.exists():
            raise InputError("Say which pages hold at least one question.")
        if not (cells := _cells(scan)):
            raise InputError("Match at least one paper to a student.")
        answers = Answer.objects.filter(question__exam=scan.exam)
        new = cells.difference(answers.values_list("student", "question"))
        created = Answer.objects.bulk_create(
            (Answer(student_id=student, question_id=question) for student, question in sorted(new)),
            batch_size=2000,
        )
        scan.state, scan.created_answers = Scan.State.APPLIED, [answer.pk for answer in created]
        scan.save(update_fields=["state", "created_answers"])
    return len(cells)


def undo_scan(scan: Scan) -> int:
    """Take the pages out of grading. Returns how many answers stay because they were graded."""
    with changing(scan.exam.course):
        scan.refresh_from_db()
        if scan.state != Scan.State.APPLIED:
            return 0
        ours = set(scan.created_answers)
        scan.state, scan.created_answers = Scan.State.RENDERED, []
        scan.save(update_fields=["state", "created_answers"])
        answers = Answer.objects.filter(question__exam=scan.exam)
        cells = {pk: (s, q) for pk, s, q in answers.values_list("pk", "student", "question")}
        ours &= cells.keys()
        for other in scan.exam.scans.filter(state=Scan.State.APPLIED):
            needed = _cells(other)
            handed_over = {pk for pk in ours if cells[pk] in needed}
            other.created_answers += sorted(handed_over)
            other.save(update_fields=["created_answers"])
            ours -= handed_over
        discard_empty_answers(list(placements_of(scan)))
        return len(ours.intersection(answers.values_list("pk", flat=True)))


def on_paper(**_: Any) -> Exists:
    """Whether an answer is in a scan that is in grading. Until graded, its row holds nothing."""
    pages = Page.objects.filter(
        paper__scan__state=Scan.State.APPLIED,
        paper__scan__placements__question=OuterRef("question"),
        paper__scan__placements__page=F("number"),
        paper__student=OuterRef("student"),
    )
    return Exists(pages)


@transaction.atomic
def delete_scan(scan: Scan) -> None:
    """Delete its pages for good. Marks and tags stay."""
    undo_scan(scan)
    stop_rendering(scan)
    scan.delete()


def _cells(scan: Scan) -> set[tuple[int, int]]:
    pages = Page.objects.filter(
        paper__scan=scan, paper__student__isnull=False, paper__scan__placements__page=F("number")
    )
    return set(pages.values_list("paper__student", "paper__scan__placements__question"))
