"""One attempt at a job, from claim to end. Every kind of worker comes through `run`."""

import logging
import sqlite3
from contextlib import nullcontext
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from knowzones.engine.progress import Cancelled
from knowzones.errors import InputError

from .broker import announce
from .heartbeat import Heartbeat
from .kinds import KINDS, FanOut
from .limits import OUT_OF_MEMORY, Allowance
from .models import Job, State
from .queueing import end, resume_if_ready

CRASHED = "Something went wrong on the server. Its log has the details."

log = logging.getLogger(__name__)


def run(job_id: int, *, heartbeat: bool = True) -> None:
    """Run the job if it is still queued, so a message delivered twice runs it once.

    A caller inside a transaction does without the `heartbeat`, whose thread could not see the row.
    """
    job = _claim(job_id)
    if job is None:
        return
    claimed = Job.objects.filter(pk=job.pk, state=State.RUNNING, attempt=job.attempt)
    try:
        allowance = Allowance(job)
        if cause := allowance.overrun():
            raise InputError(cause)
        line = Heartbeat(claimed, job.share, job.step, allowance)
        with line.beating() if heartbeat else nullcontext():
            outcome = KINDS[job.kind].work(job, line.progress)
        job.share, job.step = line.latest
        allowance.charge()
        _finish(job, claimed, outcome)
    except Cancelled:
        end(claimed, State.CANCELLED)
    except InputError as error:
        end(claimed, State.FAILED, error=str(error))
    except MemoryError:
        end(claimed, State.FAILED, error=OUT_OF_MEMORY)
    except Exception as error:
        if _database_unavailable(error):
            raise  # No fault of the job's, so it is left for the sweeper to retry.
        log.exception("Job %s (%s) crashed", job.pk, job.kind)
        end(claimed, State.FAILED, error=CRASHED)
    resume_if_ready(Job.objects.filter(pk__in=[*filter(None, [job.pk, job.parent_id])]))


def _database_unavailable(error: Exception) -> bool:
    if isinstance(error.__cause__, sqlite3.Error):  # SQLite calls even faulty SQL "operational".
        return getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_BUSY")
    return isinstance(error, InterfaceError | OperationalError)


def _claim(job_id: int) -> Job | None:
    job = Job.objects.filter(pk=job_id, state=State.QUEUED).first()
    if job is None:
        return None
    unclaimed = Job.objects.filter(pk=job_id, state=State.QUEUED, attempt=job.attempt)
    job.state, job.attempt = State.RUNNING, job.attempt + 1
    return job if unclaimed.update(state=job.state, attempt=job.attempt, seen_at=Now()) else None


@transaction.atomic
def _finish(job: Job, claimed: QuerySet[Job], outcome: Any) -> None:
    # This locks the row: from here on, neither the sweeper nor a cancel can come in between.
    if not claimed.filter(cancel_requested=False).update(seen_at=Now()):
        raise Cancelled
    if isinstance(outcome, FanOut):
        _hand_out(job, claimed, outcome)
    else:
        store = KINDS[job.kind].store
        result = store(job, outcome) if store else outcome
        end(claimed, State.DONE, result=result, share=1, checkpoint=None)


def _hand_out(job: Job, claimed: QuerySet[Job], fan_out: FanOut) -> None:
    children = Job.objects.bulk_create(
        Job(
            kind=fan_out.kind,
            queue=KINDS[fan_out.kind].queue,
            params=params,
            owner_id=job.owner_id,
            course_id=job.course_id,
            parent=job,
            handed_out_by=job.attempt,
        )
        for params in fan_out.params
    )
    claimed.update(
        state=State.WAITING,
        last_fan_out=job.attempt,
        checkpoint=fan_out.checkpoint,
        share=job.share,
        step=job.step,
        share_on_resuming=fan_out.until,
        key="",  # It has read its inputs, so a later change needs a job of its own.
    )
    announce(children)
