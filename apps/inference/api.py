"""What the inference app offers."""

from .method import change_settings, settings_of
from .models import Run
from .refreshing import State, Status, refresh, status_of
from .result import Result
from .runs import compute, erase_from_runs, result_of, store

__all__ = [
    "Result",
    "Run",
    "State",
    "Status",
    "change_settings",
    "compute",
    "erase_from_runs",
    "refresh",
    "result_of",
    "settings_of",
    "status_of",
    "store",
]
