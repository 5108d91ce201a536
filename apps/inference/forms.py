from typing import Any

from django import forms

from knowzones.engine.zones.assessment import METHODS, Settings
from knowzones.errors import InputError


class SettingsForm(forms.Form):
    method = forms.ChoiceField(
        choices=[(method, method.capitalize()) for method in METHODS],
        help_text="The network method learns from your class how much each question and link "
        "tells, and needs no settings. The published method applies Bayes' rule to each skill on "
        "its own, with the two settings below.",
    )
    prior = forms.CharField(
        label="Prior (published method)",
        help_text="The chance that a student knows a skill before any evidence, from 0 to 1. "
        "Or type “rate” to use their share of right answers, which makes two answers that agree "
        "a certainty.",
    )
    error = forms.FloatField(
        label="Error rate (published method)",
        required=False,
        help_text="The chance that an answer misleads, up to 0.5. Left blank, it is 0.1 for the "
        "skills that a question tests and 0.2 for linked skills, and 0.03 more on a "
        "multiple-choice or unclear question.",
    )

    settings: Settings  # Set once the form is valid.

    def clean_prior(self) -> float | str:
        typed = self.cleaned_data["prior"].lower()
        try:
            return float(typed.replace(",", "."))
        except ValueError:
            return typed

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                self.settings = Settings(**self.cleaned_data)
            except InputError as error:
                raise forms.ValidationError(f"Not saved: {error}.") from error
        return self.cleaned_data
