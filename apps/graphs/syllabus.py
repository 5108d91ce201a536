"""The syllabus dimension: the outline of headings, and where each concept is taught."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from knowzones.engine.zones.vocabulary import name_key

from ..courses.api import Course, changing
from .concepts import concepts_named, tidy_name
from .models import Heading, Occurrence


class Placement(NamedTuple):
    """`concept` is taught under `headings`, which run from the outermost inward."""

    concept: str
    headings: Sequence[str]
    locator: str = ""


@dataclass(frozen=True)
class Section:
    """A heading of the outline, with the concepts directly under it."""

    title: str
    concepts: list[str]
    sections: list[Section]
    locators: dict[str, str] = field(default_factory=dict)  # By concept, where there is one.

    def all_concepts(self) -> Iterator[str]:
        yield from self.concepts
        for section in self.sections:
            yield from section.all_concepts()


def place_concepts(
    course: Course,
    placements: Iterable[Placement],
    headings: Iterable[Sequence[str]] = (),
    *,
    replace: bool = False,
) -> None:
    """Add to the syllabus, after what is there and in the order given; or make this all of it.

    `headings` come first, and need hold no concept. A row that stays keeps its id.
    """
    placements = [placement for placement in placements if placement.headings]
    with changing(course):
        concepts = concepts_named(course, (placement.concept for placement in placements))
        paths = [tuple(path) for path in (*headings, *(each.headings for each in placements))]
        ids = _heading_ids(course, paths, replace)
        occurrences = Occurrence.objects.filter(heading__course=course)
        stored = {(row.heading_id, row.concept_id): row for row in occurrences}
        start = 0 if replace else max((row.position for row in stored.values()), default=0)
        wanted: dict[tuple[int, int], Occurrence] = {}
        for position, (name, titles, locator) in enumerate(placements, start + 1):
            heading, concept = ids[tuple(titles)], concepts[name].pk
            row = Occurrence(
                heading_id=heading, concept_id=concept, locator=locator, position=position
            )
            wanted.setdefault((heading, concept), row)
        if not replace:
            Occurrence.objects.bulk_create(wanted.values(), ignore_conflicts=True)
            return
        Occurrence.objects.bulk_create(
            wanted.values(),
            update_conflicts=True,
            unique_fields=["heading", "concept"],
            update_fields=["locator", "position"],
        )
        occurrences.filter(
            pk__in=[row.pk for at, row in stored.items() if at not in wanted]
        ).delete()
        course.headings.exclude(pk__in=ids.values()).delete()


def _heading_ids(
    course: Course, paths: list[tuple[str, ...]], reorder: bool
) -> dict[tuple[str, ...], int]:
    """The id of each path and of each beginning of one, with the headings made that are missing."""
    stored = {(h.parent_id, name_key(h.title)): h for h in course.headings.all()}
    start = 0 if reorder else max((heading.position for heading in stored.values()), default=0)
    ids: dict[tuple[str, ...], int] = {}
    steps = dict.fromkeys(path[: end + 1] for path in paths for end in range(len(path)))
    for position, path in enumerate(steps, start + 1):
        parent, title = ids.get(path[:-1]), tidy_name(path[-1], "heading")
        key = (parent, name_key(title))
        heading = stored.setdefault(key, Heading(course=course, parent_id=parent))
        if not heading.pk or (reorder and (heading.title, heading.position) != (title, position)):
            heading.title, heading.position = title, position
            heading.save()
        ids[path] = heading.pk
    return ids


def outline_of(course: Course) -> list[Section]:
    taught = defaultdict(list)
    locators: dict[int, dict[str, str]] = defaultdict(dict)
    occurrences = Occurrence.objects.filter(heading__course=course).order_by("position", "id")
    for heading_id, name, locator in occurrences.values_list("heading", "concept__name", "locator"):
        taught[heading_id].append(name)
        if locator:
            locators[heading_id][name] = locator
    children: dict[int | None, list[Heading]] = defaultdict(list)
    for heading in course.headings.all():
        children[heading.parent_id].append(heading)

    def sections_under(parent_id: int | None) -> list[Section]:
        return [
            Section(h.title, taught[h.pk], sections_under(h.pk), locators[h.pk])
            for h in children[parent_id]
        ]

    return sections_under(None)


def chapters_in(outline: list[Section]) -> list[Section]:
    """A heading that holds the whole outline is the book, and the chapters are the level below."""
    while len(outline) == 1 and outline[0].sections and not outline[0].concepts:
        outline = outline[0].sections
    return outline


def chapters_of(course: Course) -> dict[str, str]:
    """For each concept in the syllabus, in teaching order, the chapter that first teaches it."""
    first: dict[str, str] = {}
    for chapter in chapters_in(outline_of(course)):
        for concept in chapter.all_concepts():
            first.setdefault(concept, chapter.title)
    return first
