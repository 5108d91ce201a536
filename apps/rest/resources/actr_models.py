from typing import Any

from rest_framework import serializers as s

from knowzones.errors import InputError

from ...comparisons import api
from ..failures import Failure
from ..operations import Call, Routes
from ..shapes import Asked, OneFile, Row, Text, Texts
from .runs import ModelRun

routes = Routes(
    "Models",
    "Your ACT-R models, and the verb `simulate`.",
    {"model": lambda call: api.model_files_of(call.user)},
)
MODEL = "models/<id:model_id>/"
VERSIONS = [5, 6, 7]


class ListedModel(Row):
    class Meta:
        model = api.ModelFile
        fields = ["id", "name", "version", "changed_at"]


class Model(ListedModel):
    fault = Failure(allow_null=True, help_text="Why it cannot run. It is kept all the same.")
    revision = s.CharField(help_text="Give it back with a change, so that none is lost.")

    class Meta(ListedModel.Meta):
        fields = [*ListedModel.Meta.fields, "text", "revision", "fault"]


class NewModel(OneFile):
    version = s.ChoiceField(VERSIONS, default=7, help_text="Of ACT-R, whose rules it follows.")


class ModelChanges(Asked):
    text = Text(trim_whitespace=False, required=False)
    version = s.ChoiceField(VERSIONS, required=False)
    based_on = Text(required=False, help_text="A `revision`. If the model has moved on, 409.")


class Simulation(Asked):
    runs = s.IntegerField(min_value=1, max_value=api.MOST_RUNS, required=False)
    seed = s.IntegerField(min_value=0, required=False)
    goal = Text(required=False, help_text="The chunk to start from, in place of goal-focus.")
    outcome = Texts(required=False, help_text="The slots of the goal that hold the answer.")
    slots = s.DictField(child=s.CharField(), default=dict, help_text="Values to put in the goal.")
    off = Texts(required=False, help_text="Productions that are not to fire.")
    trace = s.BooleanField(default=False, help_text="List the events of one run instead.")


@routes.get("models/", lists=ListedModel)
def list_models(call: Call) -> Any:
    """List your models."""
    return call.page(api.model_files_of(call.user).defer("text"))


@routes.post("models/", form=NewModel, gives=Model, status=201, work=True)
def upload_model(call: Call) -> Any:
    """Upload a model. Nothing is replaced: a name that another text has gets a number."""
    return read_model(call, api.add_model_file(call.user, call.body["file"], call.body["version"]))


@routes.get(MODEL, gives=Model)
def read_model(call: Call, model: Any) -> Any:
    """Read a model."""
    model.revision = api.model_revision(model)
    try:
        api.read_model_file(model)
    except InputError as error:
        model.fault = error
    return model


@routes.patch(MODEL, body=ModelChanges, gives=Model)
def change_model(call: Call, model: api.ModelFile) -> Any:
    """Change a model. Runs that exist keep the text that they had."""
    stored: dict[str, Any] = {"text": model.text, "version": model.version}
    api.revise_model_file(model, **stored | call.body)
    return read_model(call, model)


@routes.delete(MODEL)
def delete_model(call: Call, model: api.ModelFile) -> None:
    """Delete a model and its runs, unless a study uses it."""
    api.delete_model_file(model)


@routes.post(MODEL + "simulate/", body=Simulation, gives=ModelRun, status=202, work=True)
def simulate(call: Call, model: api.ModelFile) -> Any:
    """Start running a model many times. A setting that is left out has the command's default."""
    trace, slots = call.body.pop("trace"), list(call.body.pop("slots").items())
    return api.start_simulation(model, api.Simulation(slots=slots, **call.body), trace=trace)
