"""The ontology dimension: classes, parts and instances. It never feeds inference."""

from collections.abc import Iterable
from typing import NamedTuple

from knowzones.errors import InputError

from ..courses.api import Course, changing
from .concepts import concepts_named, find_concepts
from .models import Relation


class Statement(NamedTuple):
    """`concept` is a class, a part or an instance of `whole`."""

    concept: str
    kind: Relation.Kind
    whole: str

    def __str__(self) -> str:
        return f"{self.concept} {self.kind.label} {self.whole}"


def relate_concepts(course: Course, statements: Iterable[Statement]) -> None:
    statements = list(statements)
    with changing(course):
        concepts = concepts_named(course, (n for s in statements for n in (s.concept, s.whole)))
        relations = []
        for concept, kind, whole in statements:
            if concepts[concept] == concepts[whole]:
                raise InputError(f"“{concept} {kind.label} {whole}” relates a concept to itself.")
            relations.append(
                Relation(course=course, concept=concepts[concept], kind=kind, whole=concepts[whole])
            )
        Relation.objects.bulk_create(relations, ignore_conflicts=True)


def remove_relation(course: Course, statement: Statement) -> None:
    with changing(course):
        found = find_concepts(course, (statement.concept, statement.whole))
        concept, whole = found.get(statement.concept), found.get(statement.whole)
        course.relations.filter(concept=concept, kind=statement.kind, whole=whole).delete()


def ontology_of(course: Course) -> list[Statement]:
    rows = course.relations.order_by("whole__key", "kind", "id")
    return [
        Statement(concept, Relation.Kind(kind), whole)
        for concept, kind, whole in rows.values_list("concept__name", "kind", "whole__name")
    ]
