from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from knowzones.engine.statistics.precision import (
    ALPHAS,
    LARGEST_SD,
    PAPERS_SD,
    PRECISIONS,
    runs_needed,
)
from knowzones.errors import InputError

from ...comparisons import api
from ..operations import Call, Routes
from ..shapes import Asked, Number, OneFile, Text, Texts
from .actr_models import VERSIONS
from .studies import STUDY, Study, read_study

routes = Routes(
    "Parts of a study",
    "Building a study step by step. Each field is a key of the study file. What you send is kept "
    "even while the study cannot run, and its `fault` then says why.",
    {"study": lambda call: api.studies_of(call.user)},
)


@extend_schema_field({"oneOf": [{"type": "number"}, {"type": "boolean"}]})
class Setting(Number):
    def to_internal_value(self, data: Any) -> Any:
        return data if isinstance(data, bool) else super().to_internal_value(data)


class Title(Asked):
    title = s.CharField(max_length=200)


class Condition(Asked):
    goal = Text(required=False)
    slots = s.DictField(child=s.CharField(), required=False)
    off = Texts(required=False)


class StudyChanges(Asked):
    """Null gives a key its default again."""

    title = s.CharField(max_length=200, required=False)
    simulated = s.BooleanField(required=False, help_text="Say in every result that the data is.")
    outcome = Texts(required=False, allow_null=True)
    conditions = s.DictField(child=Condition(), required=False, help_text="All of them, by name.")
    events = s.DictField(child=Texts(), required=False, allow_null=True)
    objective = s.CharField(required=False, allow_null=True)
    count = s.CharField(required=False, allow_null=True)
    precision = Number(required=False, allow_null=True)
    alpha = Number(required=False, allow_null=True)
    starts = s.IntegerField(required=False, allow_null=True)
    runs = s.IntegerField(required=False, allow_null=True)
    final_runs = s.IntegerField(required=False, allow_null=True)
    recovery = s.IntegerField(required=False, allow_null=True)
    seed = s.IntegerField(required=False, allow_null=True)


class EntrantName(Asked):
    name = s.CharField(max_length=60)


class Entrant(EntrantName):
    was = Text(required=False, help_text="Its present name, to rename it.")


class SimulatedEntrant(Entrant):
    file = s.CharField(required=False, help_text="The name of one of your models.")
    version = s.ChoiceField(VERSIONS, required=False)
    variant_of = s.CharField(required=False, help_text="In place of `file`: an earlier entrant.")
    without_productions = Texts(required=False)
    without_chunks = Texts(required=False)
    vary = s.DictField(child=s.ListField(child=Number(), min_length=2, max_length=2), default=dict)
    set = s.DictField(child=Setting(), default=dict)
    count = s.DictField(child=s.IntegerField(), default=dict)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if ("file" in given) == ("variant_of" in given):
            raise s.ValidationError("Give either a file or a variant_of.")
        return {key: value for key, value in given.items() if value}


class TabledEntrant(Entrant, OneFile):
    parameters = s.IntegerField(help_text="How many are free.")
    fitted = s.IntegerField(required=False, help_text="The values fitted, if another number.")


class Overruling(Asked):
    model = s.CharField()
    name = s.CharField(help_text="Of the item, as it is listed.")
    count = s.IntegerField()


class Precision(Asked):
    precision = Number(min_value=PRECISIONS[0], max_value=PRECISIONS[1], default=0.05)
    alpha = Number(min_value=ALPHAS[0], max_value=ALPHAS[1], default=0.05)


class RunCount(s.Serializer):
    paper = s.IntegerField(help_text="By the bound of Baker, Corbett and Koedinger.")
    worst = s.IntegerField(help_text="By the largest spread that a proportion can have.")


@routes.post("studies/blank/", body=Title, gives=Study, status=201)
def add_blank_study(call: Call) -> Any:
    """Begin a study that has only a title."""
    return read_study(call, api.add_study(call.user, call.body["title"]))


@routes.patch(STUDY, body=StudyChanges, gives=Study)
def change_study(call: Call, study: api.Study) -> Any:
    """Set a study's conditions, events or settings."""
    api.revise_study(study, call.body)
    return read_study(call, study)


@routes.put(STUDY + "data/", form=OneFile, gives=Study, work=True)
def replace_data(call: Call, study: api.Study) -> Any:
    """Give a study its table of observed data."""
    api.revise_study(study, {"data": call.body["file"]})
    return read_study(call, study)


@routes.put(STUDY + "models/", body=SimulatedEntrant, gives=Study)
def enter_model(call: Call, study: api.Study) -> Any:
    """Enter a model or a variant in a study, in place of any entrant of that name."""
    return _enter(call, study)


@routes.put(STUDY + "predictions/", form=TabledEntrant, gives=Study, work=True)
def enter_predictions(call: Call, study: api.Study) -> Any:
    """Enter a table of predictions made elsewhere, in place of any entrant of that name."""
    call.body["predictions"] = call.body.pop("file")
    return _enter(call, study)


@routes.delete(STUDY + "models/", query=EntrantName, gives=Study)
def remove_entrant(call: Call, study: api.Study) -> Any:
    """Take an entrant out of a study, unless it has a variant."""
    api.remove_entrant(study, _known(study, call.query["name"], "name"))
    return read_study(call, study)


@routes.patch(STUDY + "count/", body=Overruling, gives=Study)
def overrule_count(call: Call, study: api.Study) -> Any:
    """Say how many parameters a counted item is. A variant follows its parent."""
    model, name, count = (call.body[key] for key in ("model", "name", "count"))
    items = api.items_of(study, api.reading_of(study)) or {}
    if name not in (item.name for item in items.get(model, ())):
        raise InputError("The count of the study as it stands lists no such item.", place="name")
    api.overrule(study, {(model, name): count})
    return study


@routes.get("run-count/", query=Precision, gives=RunCount)
def count_runs(call: Call) -> Any:
    """Find how many runs put a simulated proportion within `precision` of the model's own."""
    return {
        "paper": runs_needed(**call.query, sd=PAPERS_SD),
        "worst": runs_needed(**call.query, sd=LARGEST_SD),
    }


def _enter(call: Call, study: api.Study) -> Any:
    name, was = call.body.pop("name"), call.body.pop("was", "")
    api.save_entrant(study, name, call.body, _known(study, was, "was") if was else name)
    return read_study(call, study)


def _known(study: api.Study, name: str, place: str) -> str:
    if name not in study.values.get("models", {}):
        raise InputError(f"The study has no model called {name}.", place=place)
    return name
