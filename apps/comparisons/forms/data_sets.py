"""Correcting how a log is read."""

from typing import Any

from django import forms

from knowzones.formats.logs import ROLES
from knowzones.formats.logs.bins import MOST_BINS

from ..models import DataSet

HINTS = {
    "correct": "1 or 0. A blank is practice that was not observed.",
    "time": "Without it, rows go in file order.",
    "help": "Yes or no, or a count of hints.",
    "latency": "For learning decomposition.",
    "length": "Of the word or answer.",
    "step": "Shared by rows that are copies of one answer.",
}
DATE_ORDERS = {"": "Work it out", "day": "The day (31/01/2024)", "month": "The month (01/31/2024)"}
SUBMITS = {"data-submits": ""}


class ColumnsForm(forms.Form):
    def __init__(self, data_set: DataSet, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.options, preview = data_set.options, data_set.preview
        headers = {"": "None"} | {name: name for name in preview.get("header", ()) if name}
        if len(sheets := preview.get("sheets", ())) > 1:
            choices = {"": "Work it out"} | {name: name for name in sheets}
            self._choose("sheet", "Sheet", choices, self.options.get("sheet", ""))
        for role, label in ROLES.items():
            if role == "skill" and preview.get("skill_model"):
                models = {name: name for name in preview["skill_models"]}
                self._choose("skill_model", "Skill model", models, preview["skill_model"])
            else:
                chosen = preview.get("roles", {}).get(role, "")
                self._choose(role, label, headers, chosen, HINTS.get(role, ""))
        if preview.get("ask_dates") or self.options.get("dates"):
            self._choose("dates", "Dates start with", DATE_ORDERS, self.options.get("dates", ""))

    def _choose(
        self, name: str, label: str, choices: dict[str, str], initial: str, hint: str = ""
    ) -> None:
        self.fields[name] = forms.ChoiceField(
            label=label,
            choices=list(choices.items()),
            initial=initial,
            required=False,
            help_text=hint,
            widget=forms.Select(SUBMITS),
        )

    @property
    def changes(self) -> dict[str, Any]:
        """Only what the user changed, so that the command that repeats a job stays short."""
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        named = {role: changed.pop(role) for role in ROLES if role in changed}
        return changed | {"columns": self.options.get("columns", {}) | named}


class BinsForm(forms.Form):
    column = forms.CharField(strip=False)
    bins = forms.CharField(required=False)

    def clean_bins(self) -> int | list[float] | None:
        text = self.cleaned_data["bins"]
        try:
            if text.isdecimal():
                return int(text)
            return [float(cut) for cut in text.split(",") if cut.strip()] or None
        except ValueError:
            raise forms.ValidationError(
                f"Write a number of bins, from 2 to {MOST_BINS}, or values to cut at, as in 5, 10."
            ) from None
