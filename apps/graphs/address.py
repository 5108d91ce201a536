"""What the editor's address says is in view, so that Back, reloading and bookmarks all work."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import QueryDict
from django.urls import reverse

from ..courses.api import Course
from .concepts import concepts_of
from .models import Concept
from .picture import DIMENSIONS, Scope

WHOLE = "whole"
REACHES = {"1": "Next to it", "2": "Two steps", "0": "Every step", WHOLE: "The whole graph"}


@dataclass(frozen=True)
class Address:
    page: str
    dimension: str
    chapter: str
    concept: Concept | None
    reach: str  # A key of `REACHES`, or empty.

    @classmethod
    def of(cls, course: Course, query: QueryDict) -> Address:
        given = {name: str(value) for name, value in query.dict().items()}
        dimension, reach, pk = (given.get(name, "") for name in ("dimension", "reach", "concept"))
        chosen = pk.isdecimal() and len(pk) < 18
        return cls(
            reverse("graphs:graph", args=[course.pk]),
            dimension if dimension in DIMENSIONS else "links",
            given.get("chapter", ""),
            concepts_of(course).filter(pk=pk).first() if chosen else None,
            reach if reach in REACHES else "",
        )

    @property
    def scope(self) -> Scope:
        if not self.concept or self.reach == WHOLE:
            return Scope(self.dimension, self.chapter, whole=self.reach == WHOLE)
        return Scope(
            self.dimension, concept=self.concept.name, steps=int(self.reach) if self.reach else None
        )

    def query(self, **changes: object) -> str:
        fields = {
            "dimension": "" if self.dimension == "links" else self.dimension,
            "chapter": self.chapter,
            "concept": self.concept and self.concept.pk,
            "reach": self.reach,
        } | changes
        return urlencode({name: value for name, value in fields.items() if value})

    def url(self, **changes: object) -> str:
        return f"{self.page}?{self.query(**changes)}".removesuffix("?")
