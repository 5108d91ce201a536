from django import forms


class CopyForm(forms.Form):
    name = forms.CharField(label="Course name", max_length=200)
    term = forms.CharField(
        label="New term",
        max_length=100,
        required=False,
        widget=forms.TextInput({"autofocus": True}),
    )
    first_exam = forms.DateField(
        label="Date of the first exam",
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="Later exams move with it. Leave it empty to keep the dates.",
    )
