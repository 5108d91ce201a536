"""What a change did to the graph's rows, and taking it back. Edits and imports share this.

A change is JSON: for each table, `[before, after]` for each row that differs, with None for a row
that is not there.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Model, QuerySet
from django.dispatch import Signal

from knowzones.errors import InputError

from ..courses.api import Course, changing
from .concepts import discard_unused
from .links import check_no_cycle
from .models import Concept, Heading, Link, Occurrence, Relation

Row = dict[str, Any]
Change = dict[str, list[tuple[Row | None, Row | None]]]

rows_reverted = Signal()
"""Sent by a tracked model with the `rows`, as dictionaries, that an undo has touched."""

rows_redone = Signal()
"""The same for a redo, which nothing may refuse: the edit itself was allowed."""

# Each with its way to the course. A table comes after those that it points at.
_TRACKED: dict[type[Model], str] = {
    Concept: "course",
    Heading: "course",
    Link: "course",
    Relation: "course",
    Occurrence: "heading__course",
}


def track(model: type[Model], course: str) -> None:
    """Have undo restore a higher app's rows that merging or deleting a concept alters."""
    _TRACKED[model] = course


@contextmanager
def recording(course: Course) -> Iterator[Change]:
    """Like `changing`. When the block ends, what it yielded holds what the block did."""
    change: Change = {}
    with changing(course):
        before = {model: _rows(course, model) for model in _TRACKED}
        yield change
        for model, old in before.items():
            new = _rows(course, model)
            pairs = [(old.get(pk), new.get(pk)) for pk in sorted(old.keys() | new.keys())]
            if differing := [(was, now) for was, now in pairs if was != now]:
                change[model._meta.label_lower] = differing


def digest_of(course: Course) -> str:
    """Differs once any tracked row does."""
    tables = [sorted(_rows(course, model).items()) for model in _TRACKED]
    return sha256(repr(tables).encode()).hexdigest()


def revert(course: Course, change: Change, announce: Signal = rows_reverted) -> None:
    """Take `change` back. What was altered since stays as it is, and so does what is in use."""
    tables = {model: change.get(model._meta.label_lower, []) for model in _TRACKED}
    with changing(course):
        try:
            with transaction.atomic():
                for model, pairs in tables.items():
                    _restore(course, model, pairs)
        except IntegrityError as error:
            raise InputError("One of its names has since been given to another concept.") from error
        made = {
            model: [now for was, now in pairs if now and not was] for model, pairs in tables.items()
        }
        for model in reversed(_TRACKED):
            if model not in (Concept, Heading):
                _of(course, model).filter(pk__in=[row["id"] for row in made[model]]).delete()
            if rows := [row for pair in tables[model] for row in pair if row]:
                announce.send(model, rows=rows)
        _discard_headings(course, [row["id"] for row in made[Heading]])
        _discard_concepts(course, made[Concept])
        check_no_cycle(course)


def _of(course: Course, model: type[Model]) -> QuerySet[Any]:
    return model._base_manager.filter(**{_TRACKED[model]: course})


def _rows(course: Course, model: type[Model]) -> dict[int, Row]:
    return {row["id"]: row for row in _of(course, model).values()}


def _restore(
    course: Course, model: type[Model], pairs: list[tuple[Row | None, Row | None]]
) -> None:
    gone = [was for was, now in pairs if was and not now]
    for field in model._meta.concrete_fields:
        # A row cannot come back if what it pointed at, such as a question, has gone for good.
        if gone and isinstance(target := field.related_model, type) and target is not model:
            ids = {row[field.attname] for row in gone}
            there = set(target._base_manager.filter(pk__in=ids).values_list("pk", flat=True))
            gone = [row for row in gone if row[field.attname] in there]
    for was, now in pairs:
        if was and now:
            fields = [name for name in was if was[name] != now[name]]
            untouched = _of(course, model).filter(pk=was["id"], **{f: now[f] for f in fields})
            untouched.update(**{name: was[name] for name in fields})
    model._base_manager.bulk_create([model(**row) for row in gone], ignore_conflicts=True)


def _discard_headings(course: Course, ids: list[int]) -> None:
    empty = course.headings.filter(pk__in=ids, children=None, occurrences=None)
    while empty.all().delete()[0]:  # From the innermost outward.
        pass


def _discard_concepts(course: Course, made: list[Row]) -> None:
    stored = _rows(course, Concept)
    as_made = [row["id"] for row in made if stored.get(row["id"]) == row]
    course.concepts.filter(pk__in=as_made).update(listed=False, description="")
    discard_unused(course, as_made)
