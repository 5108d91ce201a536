"""What the shapes of requests and responses are built from."""

import math
from collections.abc import Mapping
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from rest_framework import serializers as s

from knowzones.engine.zones.vocabulary import LEVEL_NAMES
from knowzones.formats import LIMITS, Source

LARGEST_ID = 2**53  # Past this, JavaScript would round it.


class Asked(s.Serializer):
    """What a caller sends. A misspelt field is refused: passed over, it would change the result."""

    def to_internal_value(self, data: Any) -> Any:
        for name in data if isinstance(data, Mapping) else ():
            if name not in self.fields:
                known = ", ".join(self.fields) or "none"
                raise s.ValidationError({name: [f"There is no such field. The fields: {known}."]})
        return super().to_internal_value(data)


class Row(s.ModelSerializer):
    """A stored row as it is given out, always with every field."""

    def get_extra_kwargs(self) -> dict[str, Any]:
        return {name: {"read_only": True} for name in self.Meta.fields}


class Id(s.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST_ID, **options)


class Revision(s.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**31 - 1, **options)


class Level(s.IntegerField):
    def __init__(self, **options: Any) -> None:
        names = ", ".join(f"{level} {name}" for level, name in LEVEL_NAMES.items())
        super().__init__(min_value=1, max_value=len(LEVEL_NAMES), help_text=names, **options)


class Number(s.FloatField):
    """JSON has no NaN or infinity: they are refused on the way in, and go out as null."""

    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number

    def to_representation(self, value: Any) -> float | None:
        return float(value) if math.isfinite(value) else None


class Text(s.CharField):
    """It may be empty."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, **options)


class Texts(s.ListField):
    child = Text()


class Table(s.FileField):
    """A file to read in full, which arrives as a `Source`."""

    def to_internal_value(self, data: Any) -> Source:
        file: UploadedFile = super().to_internal_value(data)
        LIMITS.check("size", file.size or 0, file.name or "")
        return Source(file.name or "", file.read())


class OneFile(Asked):
    file = Table()


class Search(Asked):
    search = Text(max_length=200, default="", help_text="Words that must all occur.")


class Skill(s.Serializer):
    concept = s.CharField()
    level = Level()


class Link(s.Serializer):
    """Understanding `prerequisite` is a condition of knowing `concept` at `level`."""

    prerequisite = s.CharField()
    concept = s.CharField()
    level = Level()
