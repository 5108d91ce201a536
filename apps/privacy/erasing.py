"""Removing a student, or a whole course, from every table."""

import re
from collections.abc import Callable
from functools import partial

from django.db import transaction

from knowzones.errors import InputError

from ..comparisons.api import revoke_release
from ..courses.api import Course, Student, changing, lock
from ..inference.api import erase_from_runs, result_of
from ..responses.api import Import
from ..scans.api import Paper, Scan, delete_scan

Scrub = Callable[[str], str]


def erase_student(student: Student, confirmation: str) -> None:
    """`confirmation` is the student's code. Uploads that wait, and any release, go too."""
    if confirmation.strip() != student.code.strip():
        raise InputError("That is not this student’s ID, so nothing was erased.")
    course = student.course
    with changing(course):
        scrub = partial(_mentions(student).sub, "[erased]")
        course.jobs.filter(params__student=student.pk).delete()
        Student.objects.filter(pk=student.pk).delete()
        # Not this student's id alone: runs and undo records may hold a record merged into theirs.
        remaining = set(course.students.values_list("pk", flat=True))
        runs = course.runs.values_list("id", flat=True)
        for gone in {pk for run in runs for pk in result_of(run).student_ids} - remaining:
            erase_from_runs(course, gone)
        _clear_imports(course, remaining, scrub)
        _clear_scans(course, scrub)
        for job in course.jobs.exclude(error=""):
            course.jobs.filter(pk=job.pk).update(error=scrub(job.error))
        revoke_release(course)  # Nobody can be found in one, so nobody can be taken out of it.


@transaction.atomic
def delete_course(course: Course, confirmation: str) -> None:
    """`confirmation` is the course's name. Its members' accounts and its audit log stay."""
    if confirmation.split() != course.name.split():
        raise InputError("That is not this course’s name, so nothing was deleted.")
    lock(course)
    Course.objects.filter(pk=course.pk).delete()
    result_of.cache_clear()


def _mentions(student: Student) -> re.Pattern[str]:
    """Their identifiers, and their name in either order, as a file's name would spell them."""
    words = re.findall(r"[^\W_]+", student.name)
    orders = [words[at:] + words[:at] for at in range(len(words))]
    identifiers = {student.code, *student.identifiers.values_list("value", flat=True)}
    spellings = [*map(re.escape, identifiers), *(r"[\W_]*".join(order) for order in orders)]
    either = "|".join(sorted(spellings, key=len, reverse=True))
    return re.compile(rf"(?<![^\W_])(?:{either})(?![^\W_])", re.IGNORECASE)


def _clear_imports(course: Course, remaining: set[int], scrub: Scrub) -> None:
    # A row cannot be cut out of every kind of file, and a file is not read again once applied.
    course.imports.filter(state=Import.State.WAITING).delete()
    for upload in course.imports.all():
        if record := upload.changes.get("students"):
            record["edited"] = [edit for edit in record["edited"] if edit[0] in remaining]
        upload.name = scrub(upload.name)[:255]
        upload.save(update_fields=["name", "changes"])
        upload.forget_file()


def _clear_scans(course: Course, scrub: Scrub) -> None:
    for scan in Scan.objects.filter(exam__course=course):
        if scan.state == Scan.State.WAITING:
            delete_scan(scan)
        else:
            scan.name, scan.notices = scrub(scan.name)[:255], [*map(scrub, scan.notices)]
            scan.save(update_fields=["name", "notices"])
    # A paper that was never matched may be a namesake's, so it loses its label and not its pages.
    for paper in Paper.objects.filter(scan__exam__course=course, scan__pages_each=None):
        if (label := scrub(paper.label)[:255]) != paper.label:
            Paper.objects.filter(pk=paper.pk).update(label=label)
