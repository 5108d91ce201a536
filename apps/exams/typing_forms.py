"""The form on which a question is typed or edited."""

from itertools import count
from typing import Any

from django import forms

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.questions.editable import to_markdown
from knowzones.formats.questions.quiz import MOST_OPTIONS

from .api import Exam, Question, Typed
from .contents import LARGEST_PICTURE, LONGEST_TEXT

SPARE_OPTIONS = 4


class QuestionForm(forms.Form):
    name = forms.CharField(max_length=255, help_text="As in the marks file.")
    kind = forms.ChoiceField(choices=Question.Kind.choices)
    maximum = forms.FloatField(required=False)
    text = forms.CharField(
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea(attrs={"rows": 7, "autofocus": True}),
        help_text="Markdown: **bold**, `code`, ``` around a block of code, $x^2$ for a formula.",
    )
    picture = forms.FileField(
        label="Add a picture", required=False, widget=forms.FileInput(attrs={"accept": "image/*"})
    )
    key = forms.CharField(
        required=False,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text="One accepted answer a line. A number may have a margin: 1822 +- 5.",
    )

    @classmethod
    def start(cls, exam: Exam, question: Question | None) -> dict[str, Any]:
        """A new question takes the next free number, and the kind and points of the last."""
        if question is None:
            others = list(exam.questions.all())
            taken = {name_key(other.name) for other in others}
            name = next(f"Q{n}" for n in count(len(others) + 1) if name_key(f"Q{n}") not in taken)
            last = others[-1] if others else Question()
            return {"name": name, "kind": last.kind or "essay", "maximum": last.maximum}
        return {
            "name": question.name,
            "kind": question.kind or "essay",
            "maximum": question.maximum,
            "text": to_markdown(question.text),
            "key": "" if question.options else "\n".join(question.key),
            "options": [
                (to_markdown(option["html"]), option["label"] in question.key)
                for option in question.options
            ],
        }

    def options(self) -> list[tuple[str, bool]]:
        if not self.is_bound:
            return list(self.initial.get("options", ()))
        texts = (self.data.get(f"option-{at}", "") for at in range(MOST_OPTIONS + SPARE_OPTIONS))
        return [(t, f"right-{at}" in self.data) for at, t in enumerate(texts) if t.strip()]

    def option_rows(self) -> list[tuple[str, bool]]:
        return [*self.options(), *[("", False)] * SPARE_OPTIONS]

    def typed(self) -> Typed:
        given = self.cleaned_data
        key = [line for line in given["key"].splitlines() if line.strip()]
        picture = given["picture"].read(LARGEST_PICTURE + 1) if given["picture"] else b""
        return Typed(
            given["name"],
            given["text"],
            given["kind"],
            self.options(),
            key,
            given["maximum"],
            picture,
        )
