"""What the jobs app offers."""

from .access import jobs_of
from .kinds import FanOut, register, results_of_children
from .limits import TooManyJobs
from .models import LIVE, Job, Queue, State
from .queueing import cancel, submit
from .running import run

__all__ = [
    "LIVE",
    "FanOut",
    "Job",
    "Queue",
    "State",
    "TooManyJobs",
    "cancel",
    "jobs_of",
    "register",
    "results_of_children",
    "run",
    "submit",
]
