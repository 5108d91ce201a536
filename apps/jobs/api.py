"""What the jobs app offers."""

from .access import jobs_of, may_cancel
from .kinds import FanOut, register, results_of_children
from .models import LIVE, Job, Queue, State
from .queueing import cancel, submit
from .running import run
from .access import jobs_run_by

__all__ = [
    "jobs_run_by",
    "LIVE",
    "FanOut",
    "Job",
    "Queue",
    "State",
    "cancel",
    "jobs_of",
    "may_cancel",
    "register",
    "results_of_children",
    "run",
    "submit",
]
