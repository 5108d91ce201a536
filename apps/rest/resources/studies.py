from typing import Any

from rest_framework import serializers as s

from knowzones.errors import InputError
from knowzones.examples import STUDIES
from knowzones.reports.comparison_tables import runs_table

from ...comparisons import api
from ...courses.api import download
from ..failures import Failure
from ..operations import Call, Routes
from ..shapes import Asked, Row, Table, Text
from ..tables import TableRow, page_of_table
from .jobs import Job
from .runs import RUN, ModelRun

routes = Routes(
    "Studies",
    "Your comparisons of ACT-R models, each described by a study file, and the verb `compare`.",
    {
        "study": lambda call: api.studies_of(call.user),
        "run": lambda call: api.runs_of(call.user).filter(verb=api.Run.Verb.COMPARE),
    },
)
STUDY = "studies/<id:study_id>/"


class ListedStudy(Row):
    title = s.CharField()
    simulated = s.BooleanField()

    class Meta:
        model = api.Study
        fields = ["id", "title", "simulated", "changed_at"]


class Study(ListedStudy):
    text = Text(help_text="The study file. It names your models, and its own tables.")
    fault = Failure(allow_null=True, help_text="Why it cannot run yet.")

    class Meta(ListedStudy.Meta):
        fields = [*ListedStudy.Meta.fields, "text", "fault"]


class CountedItem(s.Serializer):
    model = s.CharField()
    name = s.CharField()
    count = s.IntegerField()
    reason = Text()


class StudyFiles(Asked):
    files = s.ListField(child=Table(), help_text="One `.toml`, and the files that it names.")


class Example(Asked):
    name = s.ChoiceField(list(STUDIES))


class StudyText(Asked):
    text = s.CharField(trim_whitespace=False)


@routes.get("studies/", lists=ListedStudy)
def list_studies(call: Call) -> Any:
    """List your studies, the last changed first."""
    return call.page(api.studies_of(call.user))


@routes.post("studies/", form=StudyFiles, gives=Study, status=201, work=True)
def upload_study(call: Call) -> Any:
    """Upload a study with its models and tables. If it cannot run, nothing is kept."""
    return api.import_study(call.user, call.body["files"])


@routes.post("studies/example/", body=Example, gives=Study, status=201, work=True)
def add_example_study(call: Call) -> Any:
    """Add one of the example studies, with its models."""
    return api.add_example_study(call.user, call.body["name"])


@routes.post(RUN + "restore/", gives=Study, status=201, work=True)
def restore_study(call: Call, run: api.Run) -> Any:
    """Make a new study of what an earlier comparison started from."""
    return api.study_from_run(run)


@routes.get(STUDY, gives=Study)
def read_study(call: Call, study: Any) -> Any:
    """Read a study."""
    try:
        api.reading_of(study)
    except InputError as error:
        study.fault = error
    return study


@routes.put(STUDY, body=StudyText, gives=Study)
def rewrite_study(call: Call, study: api.Study) -> Any:
    """Replace the study file with one that can run."""
    api.rewrite_study(study, call.body["text"])
    return study


@routes.delete(STUDY)
def delete_study(call: Call, study: api.Study) -> None:
    """Delete a study and its comparisons."""
    api.delete_study(study)


@routes.get(STUDY + "files/<str:name>", file=True)
def export_study_file(call: Call, study: api.Study, name: str) -> Any:
    """Download a table or a model by the name that the study file gives it."""
    return download(api.stored_file(study, name).data, name)


@routes.post(STUDY + "count/", gives=Job, status=202, work=True)
def count_parameters(call: Call, study: api.Study) -> Any:
    """Start counting each model's free parameters, to review before comparing."""
    api.start_count(study)
    return study.count_job


@routes.get(STUDY + "count/", lists=CountedItem)
def list_counted(call: Call, study: api.Study) -> Any:
    """List what was counted; nothing if the study has changed since."""
    items = api.items_of(study, api.reading_of(study)) or {}
    return call.page([{"model": m, **item._asdict()} for m, own in items.items() for item in own])


@routes.get(STUDY + "run-count/", lists=TableRow)
def list_run_counts(call: Call, study: api.Study) -> Any:
    """List the runs that a study's precision needs, and how precise its own numbers of runs are."""
    return page_of_table(call, runs_table(api.reading_of(study).design))


@routes.post(STUDY + "compare/", gives=ModelRun, status=202, work=True)
def compare(call: Call, study: api.Study) -> Any:
    """Start fitting and comparing the study's models."""
    return api.start_comparison(study)
