from typing import Any

from rest_framework import serializers as s

from knowzones.engine.tracing import settings as tracing
from knowzones.engine.tracing.models import MODELS
from knowzones.reports.tracing_tables import search_table

from ...comparisons import api
from ..operations import Call, Routes
from ..shapes import Asked, Id, Number, Row, Texts
from ..tables import TableRow, page_of_table
from .data_sets import DATA_SET

routes = Routes(
    "Searches and fits",
    "The verbs `search` and `trace`. A setting that is left out has the command's default.",
    {
        "data_set": lambda call: api.data_sets_of(call.user),
        "analysis": lambda call: api.analyses_of(call.user),
    },
)
ANALYSIS = "analyses/<id:analysis_id>/"


class Analysis(Row):
    notices = Texts()

    class Meta:
        model = api.Analysis
        fields = [
            *("id", "data_set", "verb", "settings", "job", "stopped_early", "headline"),
            *("notices", "version", "created_at"),
        ]


class AnalysisInFull(Analysis):
    command = s.CharField(help_text="It repeats this without a server.")
    files = Texts(help_text="What can be downloaded. Empty until it has finished.")

    class Meta(Analysis.Meta):
        fields = [*Analysis.Meta.fields, "command", "files"]


class Estimate(s.Serializer):
    figures = s.DictField(child=s.CharField())
    notices = Texts()


class Fit(Asked):
    model = s.ChoiceField(list(MODELS), required=False)
    splits = s.DictField(
        child=s.CharField(),
        required=False,
        help_text='By parameter, such as `{"all": "skill", "guess": "item"}`.',
    )
    bounded = s.BooleanField(required=False, help_text="Keep guess and slip under 0.5.")
    latency_limit = Number(allow_null=True, required=False, help_text="In seconds.")
    test = Id(required=False, help_text="Another of your data sets, which only scores.")


class SplitSearch(Fit):
    by = Texts(required=False, help_text="Columns, or products such as `student+skill`.")
    strategy = s.ChoiceField(list(tracing.STRATEGIES), required=False)
    criterion = s.ChoiceField(list(tracing.CRITERIA), required=False)
    holdout = s.ChoiceField(list(tracing.HOLDOUTS), required=False)
    folds = s.IntegerField(min_value=1, max_value=tracing.MOST_FOLDS, required=False)
    beam = s.IntegerField(min_value=1, max_value=api.WIDEST_BEAM, required=False)
    seed = s.IntegerField(min_value=0, max_value=api.LARGEST_SEED, required=False)


class OfDataSet(Asked):
    data_set = Id(required=False)


@routes.post(DATA_SET + "trace/", body=Fit, gives=Analysis, status=202, work=True)
def trace(call: Call, data_set: api.DataSet) -> Any:
    """Start fitting one model."""
    return api.start_analysis(data_set, *_asked(call, tracing.TraceSettings))


@routes.post(DATA_SET + "search/", body=SplitSearch, gives=Analysis, status=202, work=True)
def search(call: Call, data_set: api.DataSet) -> Any:
    """Start a search for the best split of each parameter."""
    return api.start_analysis(data_set, *_asked(call, tracing.SearchSettings))


@routes.post(DATA_SET + "search/estimate/", body=SplitSearch, gives=Estimate, work=True)
def estimate_search(call: Call, data_set: api.DataSet) -> Any:
    """Say how much work a search would be, and start nothing."""
    return api.estimate(data_set, *_asked(call, tracing.SearchSettings))


@routes.get("analyses/", query=OfDataSet, lists=Analysis)
def list_analyses(call: Call) -> Any:
    """List your searches and fits, newest first."""
    return call.page(api.analyses_of(call.user).filter(**call.query))


@routes.get(ANALYSIS, gives=AnalysisInFull)
def read_analysis(call: Call, analysis: Any) -> Any:
    """Read a search or a fit."""
    results = api.results_of(analysis)
    analysis.command = api.command_for(analysis)
    analysis.files = results.file_names if results else []
    return analysis


@routes.delete(ANALYSIS)
def delete_analysis(call: Call, analysis: api.Analysis) -> None:
    """Delete a search or a fit."""
    api.delete_analysis(analysis)


@routes.post(ANALYSIS + "stop/", gives=Analysis)
def stop_analysis(call: Call, analysis: api.Analysis) -> Any:
    """Stop it. A search goes on, as a new `job`, to give its best so far."""
    api.stop_analysis(analysis)
    return analysis


@routes.get(ANALYSIS + "candidates/", lists=TableRow)
def list_candidates(call: Call, analysis: api.Analysis) -> Any:
    """List the rows of `search.csv` that a running search has so far."""
    if not (rows := api.candidates_so_far(analysis)):
        return call.page([])
    settings = analysis.settings
    return page_of_table(call, search_table(rows, settings["model"], settings["strategy"]))


@routes.get(ANALYSIS + "tables/<slug:name>/", lists=TableRow)
def list_table(call: Call, analysis: api.Analysis, name: str) -> Any:
    """List the rows of a CSV file of the result, such as `search` or `parameters`."""
    results = api.results_of(analysis)
    return page_of_table(call, results.tables.get(f"{name}.csv") if results else None)


@routes.get(ANALYSIS + "files/<str:name>", file=True)
def export_result(call: Call, analysis: api.Analysis, name: str) -> Any:
    """Download one of the `files` of the result."""
    return api.download_result(api.results_of(analysis), name)


def _asked(call: Call, settings: type[tracing.TraceSettings]) -> tuple[Any, api.DataSet | None]:
    test = call.body.pop("test", None)
    return settings(**call.body), test and api.data_sets_of(call.user).get(pk=test)
