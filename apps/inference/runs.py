"""Computing, keeping and loading a course's runs."""

from dataclasses import asdict
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID, uuid4

import numpy as np
import pandas as pd
from django.db import transaction
from django.utils import timezone

from knowzones import __version__
from knowzones.engine.progress import Progress, silent
from knowzones.engine.zones.assessment import Settings, infer
from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.vocabulary import Skill
from knowzones.verbs.assess import AssessResult

from ..courses.api import Course, changing
from ..responses.api import evidence_of, snapshot
from .archive import pack, unpack
from .method import settings_of
from .models import Run
from .result import Result

# The evidence itself is kept elsewhere, so a superseded run is only needed by a page that has just
# learnt its id.
RUNS_KEPT = 3


class Computed(NamedTuple):
    run: Run  # Not saved yet.
    student_ids: tuple[int, ...]


def compute(course_id: int, progress: Progress = silent) -> Computed:
    """Infer zones from the course as it stands."""
    with snapshot():
        course = Course.objects.get(pk=course_id)
        settings = settings_of(course)
        evidence, student_ids, question_ids = evidence_of(course)
    run = Run(
        course=course,
        revision=course.revision,
        settings=asdict(settings),
        version=__version__,
        created_at=timezone.now(),
        archive=pack(Result(infer(evidence, settings, progress), student_ids, question_ids)),
    )
    return Computed(run, student_ids)


def warm_up() -> None:
    """Compile the kernels, so that no instructor's first run waits for that."""
    for skills in (1, 30):  # One is inferred exactly, and thirty together by propagation.
        question = Question("", tuple(Skill(str(number)) for number in range(skills)))
        infer(Evidence(("",), (question,), np.ones((1, 1))))


@transaction.atomic
def store(computed: Computed) -> None:
    """Save a run and drop all but the newest."""
    # Under the lock that erasing takes, so that a student erased meanwhile is not stored again.
    # Their erasure has queued the run that takes this one's place.
    course = Course.objects.select_for_update(no_key=True).get(pk=computed.run.course_id)
    if set(computed.student_ids) <= set(course.students.values_list("id", flat=True)):
        computed.run.save()
        superseded = list(course.runs.values_list("id", flat=True)[RUNS_KEPT:])
        course.runs.filter(id__in=superseded).delete()


@lru_cache(maxsize=8)
def result_of(run_id: UUID) -> Result:
    return unpack(bytes(Run.objects.values_list("archive", flat=True).get(id=run_id)))


@lru_cache(maxsize=2)
def zones_table(result: Result) -> pd.DataFrame:
    """The rows of zones.csv. They are kept, since a script reads them a page at a time."""
    return AssessResult(result.assessment, Settings(), (), ()).zones


def erase_from_runs(course: Course, student_id: int) -> None:
    """Take a student out of every stored run. Delete the student in the same transaction."""
    with changing(course):
        for run in course.runs.all():
            result = unpack(bytes(run.archive))
            if student_id in result.rows:
                run.delete()
                run.id, run.archive = uuid4(), pack(result.without(student_id))
                run.save()
    zones_table.cache_clear()
    result_of.cache_clear()
