"""Whose each paper is. Only an identifier matches by itself: a name needs a person."""

import re
from collections import defaultdict

from django.db import transaction

from knowzones.errors import InputError
from knowzones.phrases import listed

from ..courses.api import Student
from .models import Paper, Scan

# Shorter ones would match the counters that scanners put in file names.
SHORTEST_INSIDE_A_NAME = 5


def match_by_file_name(scan: Scan) -> list[str]:
    """Match each paper whose path holds one student's identifier. Returns notices."""
    if scan.pages_each:
        return []
    owners: dict[str, set[int]] = defaultdict(set)
    for value, student in scan.exam.course.identifiers.values_list("value", "student"):
        if re.search(r"[\d@]", value):  # A login such as "smith" is also someone else's name.
            owners[value.casefold()].add(student)
    claims: dict[int, list[Paper]] = defaultdict(list)
    for paper in scan.papers.all():
        students = set().union(*(owners.get(word, ()) for word in _words(paper.label)))
        if len(students) == 1:
            claims[students.pop()].append(paper)
    matched, notices = [], []
    for student, papers in claims.items():
        if len(papers) == 1:
            papers[0].student_id = student
            matched += papers
        else:
            names = listed([paper.label for paper in papers])
            notices.append(f"{names} name the same student, so none of them was matched.")
    Paper.objects.bulk_update(matched, ["student"], batch_size=200)
    return notices


@transaction.atomic
def match_paper(paper: Paper, student: Student | None) -> None:
    scan = Scan.objects.select_for_update().get(pk=paper.scan_id)
    scan.check_open()
    if student and student.course_id != scan.exam.course_id:
        raise InputError("That student is not in this course.")
    if student and (other := scan.papers.filter(student=student).exclude(pk=paper.pk).first()):
        raise InputError(f"{student.name or student.code} already has paper {other.number}.")
    paper.student = student
    paper.save(update_fields=["student"])


def _words(path: str) -> set[str]:
    path = path.casefold().rpartition(".")[0] or path.casefold()
    words = {word for apart in (r"[/_\s,()]+", r"[\W_]+") for word in re.split(apart, path)}
    stem = path.rpartition("/")[2]
    whole = {stem} if len(stem) > 3 else set()
    return whole | {word for word in words if len(word) >= SHORTEST_INSIDE_A_NAME}
