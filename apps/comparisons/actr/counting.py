"""The count of a study's free parameters, for review. It needs runs, so a worker makes it."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

import tomli_w
from django.db import transaction

from knowzones.engine.actr.studies.counting import Item, overrule_items
from knowzones.engine.progress import Cancelled, Progress

from ...jobs.api import LIVE, Job, State, submit
from ..models import Study
from .snapshots import STUDY_FILE
from .studies import Reading, editing, reading_of

COUNT = "count parameters"


@transaction.atomic
def start_count(study: Study) -> None:
    """Unless the study as it stands is counted, or is being counted."""
    reading = reading_of(study)
    job = count_job_of(study, reading)
    if job is None or job.state not in (*LIVE, State.DONE):
        Job.objects.filter(pk=study.count_job_id or 0).delete()
        params = {"study": study.pk, "digest": _digest(study, reading)}
        study.count_job = submit(COUNT, params, owner=study.owner)
        study.save(update_fields=["count_job"])


def count_job_of(study: Study, reading: Reading) -> Job | None:
    """None if the study or one of its models has changed since it was last counted."""
    job = study.count_job
    return job if job and job.params["digest"] == _digest(study, reading) else None


def items_of(study: Study, reading: Reading) -> dict[str, list[Item]] | None:
    """By model, as overruled now. None until the study as it stands has been counted."""
    job = count_job_of(study, reading)
    if job is None or job.state != State.DONE or job.result is None:
        return None
    simulated = reading.design.simulated
    return {
        name: overrule_items([Item(*item) for item in items], entrant.overruled)
        for (name, entrant), items in zip(simulated.items(), job.result, strict=True)
    }


@transaction.atomic
def overrule(study: Study, counts: Mapping[tuple[str, str], int]) -> None:
    """`counts` are by model and item. A variant follows its parent, unless it is overruled too."""
    with editing(study) as values:
        for (model, item), count in counts.items():
            own = values["models"][model].setdefault("count", {})
            own.pop(item, None)
            own[item] = count  # Last, so that it wins over another spelling of the item.
    reading_of(study)


def count(job: Job, progress: Progress) -> list[list[Item]]:
    from knowzones.engine.actr.studies import tasks

    study = Study.objects.filter(pk=job.params["study"]).first()
    if study is None or _digest(study, reading := reading_of(study)) != job.params["digest"]:
        raise Cancelled
    by_rule = {name: replace(one, overruled={}) for name, one in reading.design.simulated.items()}
    design = replace(reading.design, entrants={**reading.design.entrants, **by_rule})

    def counted(done: int, name: str) -> list[Item]:
        step = done / len(by_rule), "Counting the parameters"
        return tasks.count(design, name, lambda *_: progress(*step))

    return [counted(done, name) for done, name in enumerate(by_rule)]


def _digest(study: Study, reading: Reading) -> str:
    values = study.values
    for entrant in values["models"].values():
        entrant.pop("count", None)
    digest = hashlib.sha256(tomli_w.dumps(values).encode())
    for name, file in reading.files.items():
        if name != STUDY_FILE:
            digest.update(hashlib.sha256(file.data).digest())
    return digest.hexdigest()
