from typing import cast

from django import forms
from django.utils import timezone

from knowzones.engine.zones.vocabulary import UNDERSTAND, Skill

from .api import QuestionChanges


class ExamForm(forms.Form):
    name = forms.CharField(max_length=255)
    date = forms.DateField(
        initial=timezone.localdate,
        widget=forms.DateInput(attrs={"type": "date"}, format="%Y-%m-%d"),
        help_text="Where two exams test one skill, the later one decides its zone.",
    )


class NewQuestionsForm(forms.Form):
    names = forms.CharField(
        label="Names, one a line",
        max_length=20_000,
        widget=forms.Textarea(attrs={"rows": 5, "placeholder": "Q1\nQ2a\nQ2b"}),
        help_text="Use the names that will head the columns of the marks file.",
    )

    def clean_names(self) -> list[str]:
        return [line for line in self.cleaned_data["names"].splitlines() if line.strip()]


class QuestionEditForm(forms.Form):
    """One edit on the mapping page. A field that is not sent is left as it is."""

    add = forms.CharField(required=False)
    add_level = forms.IntegerField(required=False)
    remove = forms.CharField(required=False)
    remove_level = forms.IntegerField(required=False)
    maximum = forms.FloatField(required=False)
    pass_percent = forms.FloatField(required=False)
    format = forms.CharField(required=False)
    purpose = forms.CharField(required=False)
    voided = forms.BooleanField(required=False)

    def skills(self, action: str) -> list[Skill]:
        concept, level = self.cleaned_data[action], self.cleaned_data[f"{action}_level"]
        return [Skill(concept, UNDERSTAND if level is None else level)] if concept else []

    def changes(self) -> QuestionChanges:
        fields = ("maximum", "format", "purpose", "voided")
        changes = {field: self.cleaned_data[field] for field in fields if field in self.data}
        if "pass_percent" in self.data:
            changes["pass_share"] = (self.cleaned_data["pass_percent"] or 0) / 100
        return cast(QuestionChanges, changes)
