from typing import Any

from django import forms

from ..courses.api import Course
from .drafting import MOST_CHOSEN


class DesignForm(forms.Form):
    exam: forms.ModelChoiceField[Any] = forms.ModelChoiceField(
        None, required=False, empty_label="Every exam of the course", label="Questions from"
    )
    count = forms.IntegerField(
        min_value=1,
        max_value=MOST_CHOSEN,
        required=False,
        label="How many to choose",
        widget=forms.NumberInput({"placeholder": "All"}),
    )

    def __init__(self, course: Course, data: Any) -> None:
        super().__init__(data)
        exam: Any = self.fields["exam"]
        exam.queryset, exam.label_from_instance = course.exams.all(), lambda each: each.name


class DraftForm(forms.Form):
    name = forms.CharField(max_length=255, label="Name of the new exam")
    questions = forms.RegexField(r"^[0-9]{1,9}( [0-9]{1,9})*$", widget=forms.HiddenInput)
