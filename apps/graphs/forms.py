from django import forms

from knowzones.engine.zones.vocabulary import LEVEL_NAMES, UNDERSTAND, Link, name_key


def _concept_field(hint: str) -> forms.CharField:
    attributes = {"list": "concepts", "autocomplete": "off", "placeholder": hint}
    return forms.CharField(max_length=255, widget=forms.TextInput(attributes))


class LinkForm(forms.Form):
    level = forms.TypedChoiceField(coerce=int, choices=LEVEL_NAMES, initial=UNDERSTAND)
    concept = _concept_field("a concept")
    prerequisite = _concept_field("its prerequisite")

    def clean_prerequisite(self) -> str:
        prerequisite = self.cleaned_data["prerequisite"]
        if name_key(prerequisite) == name_key(self.cleaned_data.get("concept", "")):
            raise forms.ValidationError("A concept cannot be its own prerequisite.")
        return prerequisite

    def link(self) -> Link:
        return Link(**self.cleaned_data)
