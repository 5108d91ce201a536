"""The syllabus dimension: the outline of headings, and where each concept is taught."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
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
    sections: list["Section"]

    def all_concepts(self) -> Iterator[str]:
        yield from self.concepts
        for section in self.sections:
            yield from section.all_concepts()


def place_concepts(course: Course, placements: Iterable[Placement]) -> None:
    """Add to the syllabus. New headings follow those that are there, in the order given."""
    placements = list(placements)
    with changing(course):
        concepts = concepts_named(course, (placement.concept for placement in placements))
        headings = {(h.parent_id, name_key(h.title)): h for h in course.headings.all()}
        position = max((heading.position for heading in headings.values()), default=0)
        occurrences = []
        for concept, titles, locator in placements:
            parent_id = None
            for title in titles:
                key = (parent_id, name_key(title))
                if key not in headings:
                    position += 1
                    headings[key] = course.headings.create(
                        parent_id=parent_id, title=tidy_name(title, "heading"), position=position
                    )
                parent_id = headings[key].pk
            if parent_id:
                occurrences.append(
                    Occurrence(heading_id=parent_id, concept=concepts[concept], locator=locator)
                )
        Occurrence.objects.bulk_create(occurrences, ignore_conflicts=True)


def outline_of(course: Course) -> list[Section]:
    taught = defaultdict(list)
    occurrences = Occurrence.objects.filter(heading__course=course).order_by("id")
    for heading_id, name in occurrences.values_list("heading", "concept__name"):
        taught[heading_id].append(name)
    children: dict[int | None, list[Heading]] = defaultdict(list)
    for heading in course.headings.all():
        children[heading.parent_id].append(heading)

    def sections_under(parent_id: int | None) -> list[Section]:
        return [Section(h.title, taught[h.pk], sections_under(h.pk)) for h in children[parent_id]]

    return sections_under(None)


def chapters_of(course: Course) -> dict[str, str]:
    """For each concept in the syllabus, in teaching order, the chapter that first teaches it.

    A heading that holds the whole outline is the book, and the chapters are the level below.
    """
    chapters = outline_of(course)
    while len(chapters) == 1 and chapters[0].sections and not chapters[0].concepts:
        chapters = chapters[0].sections
    first: dict[str, str] = {}
    for chapter in chapters:
        for concept in chapter.all_concepts():
            first.setdefault(concept, chapter.title)
    return first
