"""Starting and deleting traces, simulations and comparisons."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from knowzones import __version__

from ...courses.api import User
from ...jobs.api import Job, submit
from ..models import ModelFile, Run, Study
from . import work
from .library import read_model_file
from .simulations import Simulation
from .snapshots import STUDY_FILE, pack, unpack
from .studies import reading_of

QUICK_RUNS = 100_000


def runs_of(user: User) -> QuerySet[Run]:
    return Run.objects.filter(owner=user).select_related("job").defer("result", "job__checkpoint")


def start_simulation(file: ModelFile, asked: Simulation, *, trace: bool = False) -> Run:
    """With `trace`, only the first run is made. Bad input queues nothing."""
    asked.condition(read_model_file(file))
    kind = work.SIMULATE if asked.runs <= QUICK_RUNS else work.SIMULATE_MANY
    run = Run(
        owner=file.owner,
        model=file,
        verb=Run.Verb.TRACE if trace else Run.Verb.SIMULATE,
        data=pack([file.source]),
        settings={"version": file.version, "asked": asdict(asked)},
    )
    return _queued(run, work.TRACE if trace else kind)


def start_comparison(study: Study) -> Run:
    """Bad input queues nothing."""
    design, files = reading_of(study)
    run = Run(
        owner=study.owner,
        study=study,
        verb=Run.Verb.COMPARE,
        data=pack(files.values()),
        simulated=design.simulated_data,
    )
    return _queued(run, work.COMPARE)


def delete_run(run: Run) -> None:
    run.delete()


def command_of_run(run: Run) -> str:
    """What gives the same result in a folder that holds the run's files."""
    if run.verb == Run.Verb.COMPARE:
        return f"knowzones compare {STUDY_FILE} --out results"
    (name,), asked = unpack(run.data), Simulation(**run.settings["asked"])
    return asked.command(name, run.settings["version"], run.verb == Run.Verb.TRACE)


def delete_job(instance: Run | Study, **_: Any) -> None:
    """When a run or a study goes. A job whose row is gone stops."""
    job_id = instance.job_id if isinstance(instance, Run) else instance.count_job_id
    Job.objects.filter(pk=job_id or 0).delete()


@transaction.atomic
def _queued(run: Run, kind: str) -> Run:
    run.version = __version__
    run.save()
    run.job = submit(kind, {"run": run.pk}, owner=run.owner)
    run.save(update_fields=["job"])
    return run
