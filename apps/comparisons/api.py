"""What the comparisons app offers."""

from .actr.counting import count_job_of, items_of, overrule, start_count
from .actr.importing import add_example_study, import_study, study_from_run
from .actr.library import (
    STARTER,
    add_model_file,
    delete_model_file,
    model_files_of,
    model_revision,
    read_model_file,
    revise_model_file,
)
from .actr.results import RunResults, results_of_run
from .actr.revisions import Outdated
from .actr.runs import (
    command_of_run,
    delete_run,
    runs_of,
    start_comparison,
    start_simulation,
)
from .actr.simulations import MOST_RUNS, Simulation
from .actr.studies import (
    add_study,
    delete_study,
    part_revision,
    reading_of,
    remove_entrant,
    revise_study,
    rewrite_study,
    save_entrant,
    stored_file,
    studies_of,
    unchanged,
)
from .downloads import download_result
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
from .logs.settings import LARGEST_SEED, WIDEST_BEAM
from .models import Analysis, AttributeTable, DataSet, ModelFile, Release, Run, Study
from .views.reports import sections_of

__all__ = [
    "LARGEST_SEED",
    "MOST_RUNS",
    "SMALLEST_GROUP",
    "STARTER",
    "WIDEST_BEAM",
    "Analysis",
    "AttributeTable",
    "DataSet",
    "Estimate",
    "ModelFile",
    "Outdated",
    "Release",
    "Results",
    "Run",
    "RunResults",
    "Simulation",
    "Study",
    "add_data_set",
    "add_example_log",
    "add_example_study",
    "add_model_file",
    "add_study",
    "analyses_of",
    "bin_column",
    "bins_text",
    "candidates_so_far",
    "command_for",
    "command_of_run",
    "count_job_of",
    "data_sets_of",
    "delete_analysis",
    "delete_data_set",
    "delete_model_file",
    "delete_run",
    "delete_study",
    "download_result",
    "estimate",
    "import_study",
    "items_of",
    "join_attributes",
    "model_files_of",
    "model_revision",
    "overrule",
    "part_revision",
    "read_model_file",
    "reading_of",
    "release_answers",
    "releases_for",
    "remove_attributes",
    "remove_entrant",
    "results_of",
    "results_of_run",
    "revise_data_set",
    "revise_model_file",
    "revise_study",
    "revoke_release",
    "rewrite_study",
    "runs_of",
    "save_entrant",
    "sections_of",
    "start_analysis",
    "start_comparison",
    "start_count",
    "start_simulation",
    "stop_analysis",
    "stored_file",
    "studies_of",
    "study_from_run",
    "take_release",
    "unchanged",
]
