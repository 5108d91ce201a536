from typing import Any

from rest_framework import serializers as s

from ...comparisons import api
from ...courses.api import download
from ..operations import Call, Routes
from ..shapes import Asked, Id, Row, Texts
from ..tables import TableRow, page_of_table

routes = Routes(
    "Runs",
    "Simulations and traces of models, and comparisons of studies. Cancel one by its job.",
    {"run": lambda call: api.runs_of(call.user)},
)
RUN = "runs/<id:run_id>/"


class ModelRun(Row):
    class Meta:
        model = api.Run
        fields = [
            *("id", "verb", "model", "study", "settings", "simulated", "job", "headline"),
            *("version", "created_at"),
        ]


class ModelRunInFull(ModelRun):
    command = s.CharField(help_text="It repeats this without a server, beside the inputs.")
    files = Texts(help_text="What can be downloaded. Empty until it has finished.")

    class Meta(ModelRun.Meta):
        fields = [*ModelRun.Meta.fields, "command", "files"]


class RunFilter(Asked):
    model = Id(required=False)
    study = Id(required=False)


@routes.get("runs/", query=RunFilter, lists=ModelRun)
def list_runs(call: Call) -> Any:
    """List your runs, newest first."""
    return call.page(api.runs_of(call.user).filter(**call.query))


@routes.get(RUN, gives=ModelRunInFull)
def read_run(call: Call, run: Any) -> Any:
    """Read a run."""
    results = api.results_of_run(run)
    run.command, run.files = api.command_of_run(run), results.file_names if results else []
    return run


@routes.delete(RUN)
def delete_run(call: Call, run: api.Run) -> None:
    """Delete a run."""
    api.delete_run(run)


@routes.get(RUN + "tables/<slug:name>/", lists=TableRow)
def list_run_table(call: Call, run: api.Run, name: str) -> Any:
    """List the rows of a CSV file of the result, such as `outcomes` or `comparison`."""
    results = api.results_of_run(run)
    return page_of_table(call, results.tables.get(f"{name}.csv") if results else None)


@routes.get(RUN + "files/<str:name>", file=True)
def export_run_result(call: Call, run: api.Run, name: str) -> Any:
    """Download one of the `files` of the result."""
    return api.download_result(api.results_of_run(run), name)


@routes.get(RUN + "inputs", file=True)
def export_run_inputs(call: Call, run: api.Run) -> Any:
    """Download the files that a run started from, as a zip."""
    return download(bytes(run.data), "inputs.zip")
