"""Asking for a search or a fit."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from django import forms
from django.db.models import QuerySet

from knowzones.engine.tracing.models import MODELS
from knowzones.engine.tracing.settings import MOST_FOLDS, SearchSettings, TraceSettings

from ..logs.settings import LARGEST_SEED, WIDEST_BEAM
from ..models import Analysis, DataSet

MODEL_CHOICES = {
    "bkt": "Knowledge tracing (bkt): know, learn, guess and slip",
    "dbn": "Bayes net (dbn): the same for each case of help and spacing",
    "decomposition": "Learning decomposition: latency from the kinds of practice",
}
STRATEGIES = {
    "greedy": "Greedy: change one parameter's split at a time",
    "uniform": "Uniform: each split on every parameter",
    "size": "By size: smallest first, up to a local best",
    "exhaustive": "Exhaustive: every combination",
}
CRITERIA = {"validation": "Fit to held-out data", "bic": "BIC", "aic": "AIC"}
HOLDOUTS = {
    "sequence": "Random sequences (a student on a skill)",
    "student": "Random students",
    "paper": "Every other skill of each student",
}
FEW_COLUMNS = 6  # A log with no more than this starts with all of them ticked.


def _parameters(model: str) -> list[str]:
    parameters = MODELS[model].parameters
    return list(dict.fromkeys([*(p.role for p in parameters), *(p.name for p in parameters)]))


class TraceForm(forms.Form):
    settings_type: type[TraceSettings] = TraceSettings
    unnamed = "as for all"  # What becomes of a parameter that is left blank.

    model = forms.ChoiceField(choices=list(MODEL_CHOICES.items()), widget=forms.RadioSelect)
    test = forms.ModelChoiceField(
        DataSet.objects.none(),
        required=False,
        label="Test log",
        empty_label="None",
        help_text="Another of your logs, read the same way. It only scores: it chooses nothing.",
    )
    latency_limit = forms.FloatField(
        required=False,
        label="Latency limit, in seconds",
        help_text="Latencies from here up are time-outs: practice, but not measurements.",
    )
    unbounded = forms.BooleanField(required=False, label="Let guess and slip pass 0.5")

    def __init__(
        self,
        data_set: DataSet,
        others: QuerySet[DataSet],
        data: Any = None,
        earlier: Analysis | None = None,
    ) -> None:
        super().__init__(data, label_suffix="")
        self.columns = {c["name"]: c["groups"] for c in data_set.preview["columns"] if c["groups"]}
        test: Any = self.fields["test"]
        test.queryset, test.label_from_instance = others, lambda other: other.name
        for name in ["all", *(name for model in MODELS for name in _parameters(model))]:
            self.fields[f"split_{name}"] = forms.CharField(
                required=False,
                label=name.replace("nohelp", "no help").replace("_", ", "),
                widget=forms.TextInput(
                    {
                        "list": "split-choices",
                        "placeholder": self._blank(name),
                        "autocomplete": "off",
                    }
                ),
            )
        self.initial = self._initial(earlier.settings if earlier else {})
        if earlier and earlier.inputs["test"]:
            self.initial["test"] = others.filter(key=earlier.inputs["test"]).first()

    def _blank(self, name: str) -> str:
        if "_" in name:
            return f"as for {name.partition('_')[0]}"
        return {"all": "skill", "forget": f"0 in bkt, else {self.unnamed}"}.get(name, self.unnamed)

    def _initial(self, earlier: Mapping[str, Any]) -> dict[str, Any]:
        settings = {**asdict(self.settings_type()), **earlier}
        splits = {f"split_{name}": split for name, split in settings["splits"].items()}
        return settings | splits | {"unbounded": not settings["bounded"]}

    def split_fields(self) -> Iterator[tuple[forms.BoundField, str]]:
        """Each parameter's field, with the models that have that parameter."""
        for field in self:
            if (name := field.name.removeprefix("split_")) != field.name:
                yield field, " ".join(m for m in MODELS if name in ("all", *_parameters(m)))

    def chosen(self) -> dict[str, Any]:
        data = self.cleaned_data
        of_latency = MODELS[data["model"]].predicts_latency
        splits = {name: data.get(f"split_{name}") for name in ["all", *_parameters(data["model"])]}
        return {
            "model": data["model"],
            "splits": {name: split for name, split in splits.items() if split},
            "bounded": of_latency or not data["unbounded"],
            "latency_limit": data["latency_limit"] if of_latency else None,
        }

    def settings(self) -> TraceSettings:
        return self.settings_type(**self.chosen())


class SearchForm(TraceForm):
    settings_type = SearchSettings
    unnamed = "searched"

    by = forms.MultipleChoiceField(
        label="Columns", required=False, widget=forms.CheckboxSelectMultiple
    )
    products = forms.CharField(
        required=False,
        help_text="Such as student+skill, with semicolons between them. Greedy tries its own too.",
    )
    strategy = forms.ChoiceField(choices=list(STRATEGIES.items()))
    criterion = forms.ChoiceField(choices=list(CRITERIA.items()), label="Choose the winner by")
    holdout = forms.ChoiceField(choices=list(HOLDOUTS.items()), label="Hold out")
    folds = forms.IntegerField(
        min_value=1, max_value=MOST_FOLDS, help_text="1 is a single hold-out."
    )
    beam = forms.IntegerField(
        min_value=1, max_value=WIDEST_BEAM, help_text="How many leaders greedy follows."
    )
    seed = forms.IntegerField(min_value=0, max_value=LARGEST_SEED, help_text="Draws the hold-out.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["split_all"]
        by: Any = self.fields["by"]
        by.choices = [(name, f"{name} ({groups:,})") for name, groups in self.columns.items()]

    def _initial(self, earlier: Mapping[str, Any]) -> dict[str, Any]:
        few = len(self.columns) <= FEW_COLUMNS
        every = {"by": [name for name in self.columns if name != "help"]} if few else {}
        initial = super()._initial({**every, **earlier})
        products = [split for split in initial["by"] if split not in self.columns]
        return initial | {"products": "; ".join(products)}

    def chosen(self) -> dict[str, Any]:
        data = self.cleaned_data
        products = filter(None, map(str.strip, data["products"].split(";")))
        plain = ("strategy", "criterion", "holdout", "folds", "beam", "seed")
        return super().chosen() | {"by": [*data["by"], *products]} | {n: data[n] for n in plain}
