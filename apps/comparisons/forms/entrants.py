"""One of a study's models: a file, a variant of another, or predictions made elsewhere."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from knowzones.engine.actr.model import Model
from knowzones.engine.actr.parameters import SWITCHES, production_parameters
from knowzones.errors import InputError
from knowzones.formats.actr import read_model

from .. import api
from .model_files import VERSIONS
from .studies import Row, TableForm, filled, rows
from .typed import PairsField, as_typed

MOST_OFFERED = 400  # Productions, and chunks. The study file can name any others.
REMOVALS = ("without_productions", "without_chunks")


def _parameter() -> forms.CharField:
    widget = forms.TextInput({"list": "parameters"})
    return forms.CharField(required=False, label="Parameter", widget=widget)


class VaryRow(Row):
    name = _parameter()
    low = forms.FloatField(required=False, label="From")
    high = forms.FloatField(required=False, label="To")
    needs = ("low", "high")


class SetRow(Row):
    name = _parameter()
    value = forms.CharField(required=False)
    needs = ("value",)

    def clean_value(self) -> float | bool | str:
        text = self.cleaned_data["value"].lower()
        try:
            return text and (text == "t" if text in ("t", "nil") else float(text))
        except ValueError:
            raise ValidationError("Write a number, t or nil.") from None


class SimulatedForm(forms.Form):
    """`origin` holds the entrant's `file` or its `variant_of`."""

    name = forms.CharField(max_length=60)
    version = forms.TypedChoiceField(choices=VERSIONS, coerce=int, label="Rules")
    without_productions = forms.MultipleChoiceField(
        required=False, label="Take out productions", widget=forms.CheckboxSelectMultiple
    )
    without_chunks = forms.MultipleChoiceField(
        required=False, label="Take chunks out of memory", widget=forms.CheckboxSelectMultiple
    )
    count = PairsField(
        label="Overruled counts",
        help_text="Such as production score = 0. The review, before you start, lists every item.",
    )

    def __init__(self, study: api.Study, was: str, entrant: Mapping[str, Any], posted: Any) -> None:
        removed = {key: _names(entrant.get(key, [])) for key in REMOVALS}
        super().__init__(posted, initial={"name": was, "version": 7, **entrant, **removed})
        self.was = was
        self.origin = {key: entrant[key] for key in ("file", "variant_of") if key in entrant}
        if "variant_of" in entrant:
            del self.fields["version"]
        vary = [{"name": n, "low": e[0], "high": e[1]} for n, e in entrant.get("vary", {}).items()]
        fixed = [{"name": n, "value": as_typed(v)} for n, v in entrant.get("set", {}).items()]
        self.vary, self.fixed = (
            rows(VaryRow, "vary", posted, vary),
            rows(SetRow, "set", posted, fixed),
        )

        self.parameters: list[str] = []
        offered: dict[str, list[str]] = {key: [] for key in REMOVALS}
        with suppress(InputError):  # The page shows what is wrong with the model.
            model = _base(study, entrant)
            memory = [name for name, chunk in model.chunks.items() if chunk.in_memory]
            offered = dict(zip(REMOVALS, (list(model.productions), memory), strict=True))
            self.parameters = list(_parameters(model, memory))
        for key, names in offered.items():
            field: Any = self.fields[key]
            field.choices = [(n, n) for n in dict.fromkeys([*names[:MOST_OFFERED], *removed[key]])]

    def clean_count(self) -> dict[str, int]:
        try:
            return {item: int(count) for item, count in self.cleaned_data["count"].items()}
        except ValueError:
            raise ValidationError("Each count must be a whole number.") from None

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.vary.is_valid(), self.fixed.is_valid()])

    def save(self, study: api.Study) -> None:
        given: dict[str, Any] = self.cleaned_data | {
            "vary": {row["name"]: [row["low"], row["high"]] for row in self.vary.filled},
            "set": {row["name"]: row["value"] for row in self.fixed.filled},
        }
        api.save_entrant(study, given.pop("name"), self.origin | filled(given), self.was)


class TabledForm(TableForm):
    name = forms.CharField(max_length=60)
    parameters = forms.IntegerField(min_value=0, label="Free parameters")
    fitted = forms.IntegerField(
        required=False, min_value=0, label="Values fitted", help_text="If that is another number."
    )

    def __init__(
        self, study: api.Study, was: str, entrant: Mapping[str, Any], posted: Any, files: Any
    ) -> None:
        super().__init__(posted, files, initial={"name": was, **entrant})
        self.was = was
        self.show(study, entrant.get("predictions"))
        self.fields["typed"].widget.attrs["placeholder"] = "condition,outcome,proportion"

    def save(self, study: api.Study) -> None:
        given = self.cleaned_data
        entrant = filled({key: given[key] for key in ("parameters", "fitted")})
        entrant["predictions"] = self.table("predictions.csv")
        api.save_entrant(study, given["name"], entrant, self.was)


def _base(study: api.Study, entrant: Mapping[str, Any]) -> Model:
    """The model as the entrant finds it, before its own changes."""
    if "file" in entrant:
        return read_model(
            api.stored_file(study, entrant["file"].strip()), entrant.get("version", 7)
        )
    parent = study.values["models"][entrant["variant_of"].strip()]
    return _base(study, parent).without(*(_names(parent.get(key, [])) for key in REMOVALS))


def _parameters(model: Model, memory: list[str]) -> Iterator[str]:
    yield from (name for name in model.settings if name not in SWITCHES)
    for kind in production_parameters(model.version):
        yield from (f"{kind} {name}" for name in list(model.productions)[:MOST_OFFERED])
    yield from (f"base-level {name}" for name in memory[:MOST_OFFERED])


def _names(given: Any) -> list[str]:
    return [str(name).strip().lower() for name in (given if isinstance(given, list) else [given])]
