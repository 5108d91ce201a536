"""The editor of a model, and what is asked of it."""

from typing import Any

from django import forms

from .. import api
from .typed import NamesField, PairsField, code_area

VERSIONS = [(version, f"ACT-R {version}") for version in (7, 6, 5)]


class ModelForm(forms.Form):
    text = forms.CharField(
        required=False, strip=False, widget=code_area(28, **{"aria-label": "Model"})
    )
    version = forms.TypedChoiceField(choices=VERSIONS, coerce=int, label="Rules")


class SimulationForm(forms.Form):
    runs = forms.IntegerField(min_value=1, max_value=api.MOST_RUNS, initial=api.Simulation.runs)
    seed = forms.IntegerField(min_value=0, max_value=2**53, initial=0)
    outcome = NamesField(required=True, initial="answer", label="Slot that holds the outcome")
    goal = forms.CharField(
        required=False, label="Starting goal", help_text="In place of goal-focus."
    )
    slots = PairsField(label="Values in the goal", help_text="Such as size = 3, hint = yes")
    off = NamesField(label="Productions switched off")

    def asked(self) -> api.Simulation:
        given: Any = self.cleaned_data
        return api.Simulation(**given | {"slots": list(given["slots"].items())})
