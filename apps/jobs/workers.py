"""The loops of the background processes."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from django.core.management import call_command
from django.db import connection

from .kinds import KINDS
from .models import Job, State
from .pruning import prune
from .running import run
from .sweeping import sweep

POLL_EVERY = 0.05  # Seconds.
SWEEP_EVERY = 2.0
PRUNE_EVERY = 3600.0

log = logging.getLogger(__name__)


def poll(queue: str) -> NoReturn:
    """Work without a broker. Warm-ups fill the idle moments, so none keeps a queued job waiting."""
    cold = _warm_ups(queue)
    queued = Job.objects.filter(state=State.QUEUED, queue=queue).order_by("pk")
    first = queued.values_list("pk", flat=True)[:1]
    while True:
        with _surviving():
            if job_ids := list(first.all()):
                run(job_ids[0])
            elif cold:
                cold.pop(0)()
            else:
                time.sleep(POLL_EVERY)


def warm_up(queue: str) -> None:
    for hook in _warm_ups(queue):
        with _surviving():
            hook()


def keep_sweeping() -> NoReturn:
    prune_at = time.monotonic()
    while True:
        with _surviving():
            sweep()
            if time.monotonic() >= prune_at and not prune():
                call_command("clearsessions")
                prune_at = time.monotonic() + PRUNE_EVERY
        time.sleep(SWEEP_EVERY)


def _warm_ups(queue: str) -> list[Callable[[], object]]:
    return [kind.warm_up for kind in KINDS.values() if kind.queue == queue and kind.warm_up]


@contextmanager
def _surviving() -> Iterator[None]:
    """Outlive a restart of the database or of Redis."""
    try:
        yield
    except Exception:
        log.exception("A background process met an error and is carrying on")
        connection.close()
        time.sleep(1)
