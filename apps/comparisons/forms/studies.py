"""The parts of a study, each of which gives keys of its file. The file's reader judges them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from django import forms
from django.core.exceptions import ValidationError

from knowzones.engine.actr.studies.study import Study as Design
from knowzones.engine.statistics.precision import ALPHAS, PRECISIONS
from knowzones.errors import InputError
from knowzones.formats import Source
from knowzones.formats.sheets import decode
from knowzones.formats.studies.tables import LIMITS

from .. import api
from .typed import NamesField, PairsField, code_area


class Rows(forms.BaseFormSet):
    """A table of inputs, in which a row left empty is no row."""

    def clean(self) -> None:
        names = [] if any(self.errors) else [row["name"].casefold() for row in self.filled]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValidationError(f"{twice[0]} is listed twice.")

    @property
    def filled(self) -> list[dict[str, Any]]:
        return [form.cleaned_data for form in self if form.cleaned_data.get("name")]


class Row(forms.Form):
    name = forms.CharField(required=False)
    needs: tuple[str, ...] = ()

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, field in self.fields.items():
            field.widget.attrs |= {"aria-label": self[name].label, "autocomplete": "off"}

    def clean(self) -> None:
        given = {name for name, value in self.cleaned_data.items() if value or value == 0}
        for name in ("name", *self.needs):
            if given and name not in given and name not in self.errors:
                self.add_error(name, "Fill this in, or empty the row.")


def rows(row: type[Row], prefix: str, posted: Any, initial: list[dict[str, Any]]) -> Any:
    kind = forms.formset_factory(row, Rows, extra=1 if initial else 2)
    return kind(posted, prefix=prefix, initial=None if posted else initial)


def filled(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value or value == 0}


class ConditionRow(Row):
    name = forms.CharField(required=False, label="Condition")
    slots = PairsField(label="Values in the goal")
    goal = forms.CharField(required=False, label="Starting goal")
    off = NamesField(label="Productions switched off")


class EventRow(Row):
    name = forms.CharField(required=False, label="Event")
    outcomes = NamesField()
    needs = ("outcomes",)


class ConditionsForm(forms.Form):
    outcome = NamesField(
        required=True,
        label="Slot that holds the outcome",
        help_text="The goal's, when a run ends. With several slots, outcomes are written a/b.",
    )

    def __init__(self, study: api.Study, posted: Any, files: Any) -> None:
        values = study.values
        super().__init__(posted, initial={"outcome": values.get("outcome", Design.outcome)})
        conditions = [{"name": n, **one} for n, one in values.get("conditions", {}).items()]
        events = [{"name": n, "outcomes": one} for n, one in values.get("events", {}).items()]
        self.conditions = rows(ConditionRow, "conditions", posted, conditions)
        self.events = rows(EventRow, "events", posted, events)

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.conditions.is_valid(), self.events.is_valid()])

    def save(self, study: api.Study) -> None:
        conditions = {
            row["name"]: filled({key: row[key] for key in ("goal", "slots", "off")})
            for row in self.conditions.filled
        }
        events = {row["name"]: row["outcomes"] for row in self.events.filled}
        api.revise_study(
            study, self.cleaned_data | {"conditions": conditions, "events": events or None}
        )


class TableForm(forms.Form):
    """A table that is typed, pasted or uploaded. What is left as it was stays as it was stored."""

    typed = forms.CharField(
        required=False, strip=False, label="Type or paste", widget=code_area(14)
    )
    upload = forms.FileField(required=False, label="Or upload a CSV, TSV or Excel file")

    def show(self, study: api.Study, held: Any) -> None:
        self.held = held
        if isinstance(held, list):
            self.initial["typed"] = pd.DataFrame(held, dtype=object).to_csv(index=False)
        elif held:
            try:
                self.initial["typed"] = decode(api.stored_file(study, held).data, "", held)
            except InputError:
                self.fields["typed"].help_text = f"Leave this empty to keep {held}."

    def table(self, name: str) -> Any:
        text, file = self.cleaned_data["typed"], self.cleaned_data["upload"]
        if file:
            LIMITS.check("size", file.size, file.name)
            return Source(file.name, file.read())
        if text.strip() and text.splitlines() != self.initial.get("typed", "").splitlines():
            return Source(name, text.encode())
        if self.held is None:
            raise InputError("Type, paste or upload a table.")
        return self.held


class DataForm(TableForm):
    simulated = forms.BooleanField(
        required=False, label="This data is simulated: say so in every result"
    )

    def __init__(self, study: api.Study, posted: Any, files: Any) -> None:
        values = study.values
        super().__init__(posted, files, initial={"simulated": study.simulated})
        self.show(study, values.get("data"))
        names = values.get("conditions") or ["plain"]
        hint = "condition,outcome,count\n" + "".join(f"{name},…,…\n" for name in names)
        self.fields["typed"].widget.attrs["placeholder"] = hint

    def save(self, study: api.Study) -> None:
        simulated = self.cleaned_data["simulated"] or None
        api.revise_study(study, {"data": self.table("data.csv"), "simulated": simulated})


class PrecisionForm(forms.Form):
    precision = forms.FloatField(
        min_value=PRECISIONS[0], max_value=PRECISIONS[1], label="Precision, d"
    )
    alpha = forms.FloatField(min_value=ALPHAS[0], max_value=ALPHAS[1], label="α")


class SettingsForm(PrecisionForm):
    title = forms.CharField(max_length=200)
    objective = forms.ChoiceField(
        label="Fit by",
        choices=[("likelihood", "Likelihood"), ("r2-mad", "r² and mean absolute deviation")],
    )
    count = forms.ChoiceField(
        label="AIC and BIC count",
        choices=[("paper", "Parameters, by the paper's rules"), ("fitted", "The values fitted")],
        help_text="The result shows both.",
    )
    starts = forms.IntegerField(label="Starts", help_text="Searches for each model.")
    runs = forms.IntegerField(
        required=False,
        label="Runs while searching",
        help_text="Of each condition. If empty, it follows the run count and the data.",
    )
    final_runs = forms.IntegerField(help_text="Of each condition, behind the reported figures.")
    recovery = forms.IntegerField(
        label="Data sets for model recovery", help_text="From each model. 0 skips it."
    )
    seed = forms.IntegerField()

    def __init__(self, study: api.Study, posted: Any, files: Any) -> None:
        values = study.values | {"title": study.title}
        initial = {key: values.get(key, getattr(Design, key, None)) for key in self.base_fields}
        initial |= {key: str(initial[key]).strip().lower() for key in ("objective", "count")}
        super().__init__(posted, initial=initial)

    def save(self, study: api.Study) -> None:
        api.revise_study(study, self.cleaned_data)


class FileForm(forms.Form):
    text = forms.CharField(strip=False, label="study.toml", widget=code_area(28))

    def __init__(self, study: api.Study, posted: Any, files: Any) -> None:
        super().__init__(posted, initial={"text": study.text})

    def save(self, study: api.Study) -> None:
        api.rewrite_study(study, self.cleaned_data["text"].replace("\r\n", "\n"))
