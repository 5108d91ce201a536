"""What the inference app offers."""

from .method import change_settings, settings_of
from .models import Run
from .questions import QuestionRates, question_rates
from .refreshing import State, Status, refresh, status_of
from .result import Result
from .runs import compute, erase_from_runs, result_of, store
from .runs import zones_table
from .refreshing import JOB

__all__ = [
    "JOB",
    "zones_table",
    "QuestionRates",
    "Result",
    "Run",
    "State",
    "Status",
    "change_settings",
    "compute",
    "erase_from_runs",
    "question_rates",
    "refresh",
    "result_of",
    "settings_of",
    "status_of",
    "store",
]
