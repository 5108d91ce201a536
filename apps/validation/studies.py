"""Starting, computing, keeping and reading the studies of a course's newest run."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from knowzones import __version__
from knowzones.engine.progress import Progress, part_of
from knowzones.engine.zones.assessment import Settings
from knowzones.engine.zones.validation.checks import Checks
from knowzones.engine.zones.validation.matching import THOROUGH, Comparison, Study
from knowzones.errors import InputError

from ..courses.api import Course, Student, User, lock
from ..inference.api import status_of
from ..jobs import api as jobs
from .findings import ClassFindings, pack_class, pack_student, unpack_class, unpack_student
from .models import ClassStudy, Stored, StudentStudy

JOB = "validation"
CHARTS_KEPT = 500  # Students whose charts a study of the class stores. Others' are made on demand.


class Standing[Findings](NamedTuple):
    findings: Findings | None
    stored: Stored | None
    outdated: bool  # Whether the course has changed since.
    job: jobs.Job | None  # The latest, if it is under way or has failed.


class Computed(NamedTuple):
    source: dict[str, Any]
    of_class: dict[str, Any] | None
    of_students: dict[int, dict[str, Any]]


def start_study(course: Course, user: User, student: Student | None = None) -> jobs.Job:
    """Study the newest run: the class, or one student alone."""
    params = {"student": student.pk} if student else {}
    return jobs.submit(JOB, params, owner=user, course=course, key=_key(course, student))


def class_study(course: Course) -> Standing[ClassFindings]:
    return _standing(course, None, ClassStudy.objects.filter(course=course), unpack_class)


def student_study(course: Course, student: Student) -> Standing[list[Comparison]]:
    return _standing(course, student, StudentStudy.objects.filter(student=student), unpack_student)


def compute(job: jobs.Job, progress: Progress) -> Computed:
    status = status_of(Course.objects.get(jobs=job))
    run, result = status.run, status.result
    if run is None or result is None:
        raise InputError("There are no zones to study yet.")
    assessment, settings, of_class = result.assessment, Settings(**run.settings), None
    if student := job.params.get("student"):
        if student not in result.rows:
            raise InputError("This student is not in the zones yet. Try again in a moment.")
        study = Study(assessment, settings, student=result.rows[student], progress=progress)
    else:
        study = Study(assessment, settings, effort=THOROUGH, progress=part_of(progress, 0, 0.85))
        progress(0.85, "Checking links and questions")
        checks = Checks.of(assessment.evidence, assessment.graph)
        of_class = pack_class(ClassFindings(study.matching(), checks, list(result.question_ids)))
    source = {"run_id": run.id, "revision": run.revision, "version": __version__}
    charts = {
        result.student_ids[row]: pack_student(study.comparisons(row))
        for row in study.complete[:CHARTS_KEPT].tolist()
    }
    return Computed(source | {"created_at": timezone.now()}, of_class, charts)


def store(job: jobs.Job, computed: Computed) -> None:
    """Replace older findings, but never those of a newer run."""
    course, source = Course.objects.get(jobs=job), computed.source
    lock(course)  # As erasing does, so that a student erased meanwhile is not stored again.
    if computed.of_class:
        ClassStudy.objects.filter(course=course, revision__lte=source["revision"]).delete()
        defaults = source | {"findings": computed.of_class}
        ClassStudy.objects.get_or_create(course=course, defaults=defaults)
    students = course.students.filter(pk__in=computed.of_students).values_list("id", flat=True)
    StudentStudy.objects.filter(student__in=students, revision__lte=source["revision"]).delete()
    StudentStudy.objects.bulk_create(
        (
            StudentStudy(student_id=pk, findings=computed.of_students[pk], **source)
            for pk in students
        ),
        ignore_conflicts=True,
        batch_size=100,
    )


def _standing[Findings](
    course: Course,
    student: Student | None,
    studies: QuerySet[Stored],
    unpack: Callable[[Any], Findings],
) -> Standing[Findings]:
    # The job is read first: if it has ended, its findings are there to be seen.
    job = course.jobs.filter(kind=JOB, key=_key(course, student)).order_by("id").last()
    stored = studies.first()
    findings = unpack(stored.findings) if stored else None
    failed = job and job.state == jobs.State.FAILED
    shown = job and (job.live or (failed and not (stored and stored.created_at > job.created_at)))
    outdated = stored is not None and stored.revision < course.revision
    return Standing(findings, stored, outdated, job if shown else None)


def _key(course: Course, student: Student | None) -> str:
    return f"{course.pk} {student.pk}" if student else str(course.pk)
