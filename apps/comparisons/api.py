"""What the comparisons app offers."""

from .logs.analyses import (
    analyses_of,
    candidates_so_far,
    delete_analysis,
    start_analysis,
    stop_analysis,
)
from .logs.command import bins_text, command_for
from .logs.data_sets import (
    add_data_set,
    bin_column,
    data_sets_of,
    delete_data_set,
    join_attributes,
    remove_attributes,
    revise_data_set,
    take_release,
)
from .logs.example import add_example_log
from .logs.plans import Estimate, estimate
from .logs.pseudonyms import SMALLEST_GROUP
from .logs.releases import release_answers, releases_for, revoke_release
from .logs.results import Results, results_of
from .models import Analysis, AttributeTable, DataSet, Release
from .views.reports import sections_of

__all__ = [
    "SMALLEST_GROUP",
    "Analysis",
    "AttributeTable",
    "DataSet",
    "Estimate",
    "Release",
    "Results",
    "add_data_set",
    "add_example_log",
    "analyses_of",
    "bin_column",
    "bins_text",
    "candidates_so_far",
    "command_for",
    "data_sets_of",
    "delete_analysis",
    "delete_data_set",
    "estimate",
    "join_attributes",
    "release_answers",
    "releases_for",
    "remove_attributes",
    "results_of",
    "revise_data_set",
    "revoke_release",
    "sections_of",
    "start_analysis",
    "stop_analysis",
    "take_release",
]
