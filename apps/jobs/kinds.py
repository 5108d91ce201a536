"""What a higher app brings to a job: its work, and how the outcome is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from knowzones.engine.progress import Cancelled, Progress
from knowzones.errors import InputError

from .models import Job, Queue, State


@dataclass(frozen=True)
class FanOut:
    """Return this from a job's work to free its worker while child jobs run.

    One child of `kind` is queued for each item of `params`. When all have ended the work is called
    again, with `checkpoint` (JSON) in `job.checkpoint`, and may fan out again. Meanwhile the
    children move the job's progress bar up to the share `until`.
    """

    kind: str
    params: Sequence[dict[str, Any]]
    checkpoint: Any = None
    until: float = 1.0


def results_of_children(job: Job) -> list[Any]:
    """The latest round's results in order; none before the first. A child's failure is raised."""
    children = list(job.latest_children)
    for child in children:
        if child.state == State.FAILED:
            raise InputError(child.error)
        if child.state == State.CANCELLED:
            raise Cancelled
    return [child.result for child in children]


@dataclass(frozen=True)
class Kind:
    queue: Queue
    work: Callable[[Job, Progress], Any]
    store: Callable[[Job, Any], Any] | None
    warm_up: Callable[[], object] | None


KINDS: dict[str, Kind] = {}


def register(
    name: str,
    work: Callable[[Job, Progress], Any],
    *,
    queue: Queue,
    store: Callable[[Job, Any], Any] | None = None,
    warm_up: Callable[[], object] | None = None,
) -> None:
    """Declare a kind of job. Call it from the app's `jobs.py`, which is imported at start-up.

    `work(job, progress)` computes and writes nothing, since it may be run again. `store(job,
    outcome)` saves what `work` returned: it runs once, in the transaction that ends the job, and
    never for an attempt that was cancelled or replaced. What `store` returns (or `work`, without a
    `store`) is JSON and becomes `job.result`. An `InputError` from either becomes `job.error`.

    `warm_up()` runs when a worker of `queue` starts. The web process imports `jobs.py` too, so
    import Numba kernels inside these functions.
    """
    KINDS[name] = Kind(queue, work, store, warm_up)
