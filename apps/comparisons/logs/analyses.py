"""Starting, watching and stopping searches and fits."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from knowzones import __version__
from knowzones.engine.tracing.results import Row, ranked
from knowzones.engine.tracing.settings import SearchSettings, TraceSettings

from ...courses.api import User
from ...jobs.api import Job, State, cancel, submit
from ..models import Analysis, DataSet
from . import work
from .data_sets import data_sets_of
from .inputs import Inputs
from .plans import estimate


def analyses_of(user: User) -> QuerySet[Analysis]:
    return (
        Analysis.objects.filter(data_set__in=data_sets_of(user))
        .select_related("job", "data_set")
        .defer("result", "job__checkpoint", "data_set__data", "data_set__preview")
    )


def start_analysis(
    data_set: DataSet, settings: TraceSettings, test: DataSet | None = None
) -> Analysis:
    """Queue a search, given `SearchSettings`, or else a single fit. Bad input queues nothing."""
    estimate(data_set, settings, test)
    searching = isinstance(settings, SearchSettings)
    with transaction.atomic():
        analysis = data_set.analyses.create(
            verb=Analysis.Verb.SEARCH if searching else Analysis.Verb.TRACE,
            settings=asdict(settings),
            inputs=asdict(Inputs.of(data_set, test)),
            version=__version__,
        )
        # The job has no course, even for a course's answers: its members would see it.
        kind = work.SEARCH if searching else work.TRACE
        analysis.job = submit(kind, {"analysis": analysis.pk}, owner=data_set.owner)
        analysis.save(update_fields=["job"])
    return analysis


def candidates_so_far(analysis: Analysis) -> list[Row]:
    """Of a search that has no result yet, best first."""
    if analysis.job is None or analysis.verb != Analysis.Verb.SEARCH:
        return []
    job = Job.objects.filter(pk=analysis.job.params.get("stopped", analysis.job_id)).first()
    if job is None or not job.checkpoint:
        return []
    latest = job.latest_children.filter(state=State.DONE).values_list("result__row", flat=True)
    return ranked([*job.checkpoint["rows"], *latest])


@transaction.atomic
def stop_analysis(analysis: Analysis) -> None:
    """Cancel it. A search that has fitted any candidate goes on to give its best so far."""
    job = analysis.job
    if job is None or analysis.stopped_early:
        return
    cancel(job)
    unstopped = Analysis.objects.filter(pk=analysis.pk, stopped_early=False)
    if candidates_so_far(analysis) and unstopped.update(stopped_early=True):
        params = {"analysis": analysis.pk, "stopped": job.pk}
        analysis.job = submit(work.CONCLUSION, params, owner=job.owner)
        analysis.stopped_early = True
        analysis.save(update_fields=["job"])


def delete_analysis(analysis: Analysis) -> None:
    analysis.delete()
