"""Fields for the short lists that ACT-R's forms take as typed text."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

PAIR = re.compile(r'([^=,;\n]+)=[ \t]*("(?:[^"\\]|\\.)*"|[^\s,;="]+)')


class NamesField(forms.CharField):
    """Names set apart by commas or spaces."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("required", False)
        super().__init__(**options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        return re.findall(r'[^\s,"]+', super().clean(value))


class PairsField(forms.CharField):
    """`name = value`, several set apart by commas or lines. Values stay text."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        return ", ".join(f"{name} = {as_typed(one)}" for name, one in value.items())

    def clean(self, value: Any) -> dict[str, str]:
        text = super().clean(value)
        pairs = [(name.strip(), one) for name, one in PAIR.findall(text)]
        if PAIR.sub("", text).strip(" ,;\r\n"):
            raise ValidationError("Write each as name = value, with commas between them.")
        if len({name.lower() for name, _ in pairs}) < len(pairs):
            raise ValidationError("A name is given twice.")
        return dict(pairs)


def as_typed(value: object) -> str:
    return ("t" if value else "nil") if isinstance(value, bool) else str(value)


def code_area(rows: int, **attrs: str) -> forms.Textarea:
    return forms.Textarea(
        {"rows": rows, "class": "mono", "spellcheck": "false", "wrap": "off"} | attrs
    )
