"""What the inference app offers."""

from .method import change_settings, settings_of
from .models import Run
from .questions import QuestionRates, question_rates
from .refreshing import JOB, State, Status, refresh, status_of
from .result import Result
from .runs import compute, erase_from_runs, result_of, store, zones_table

__all__ = [
    "JOB",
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
    "zones_table",
]
