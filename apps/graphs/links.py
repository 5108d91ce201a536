"""The cognitive dimension: which concept must be understood to reach a level in another."""

from collections.abc import Iterable

from knowzones.engine.zones import vocabulary
from knowzones.engine.zones.graph import find_cycle
from knowzones.errors import InputError

from ..courses.api import Course, changing
from .concepts import check_level, concepts_named, find_concepts
from .models import Link


class CycleError(InputError):
    """`cycle` lists concepts, each a prerequisite of the next, and ends with its first."""

    def __init__(self, cycle: list[str]) -> None:
        self.cycle = cycle
        super().__init__(
            f"These links would form a cycle, so that no concept in it could be learnt first: "
            f"{' → '.join(cycle)}."
        )


def link_in_words(link: vocabulary.Link) -> str:
    verb = vocabulary.LEVEL_NAMES[link.level].lower()
    return f"To {verb} {link.concept}, a student must understand {link.prerequisite}."


def check_no_cycle(course: Course) -> None:
    if cycle := find_cycle(links_of(course)):
        raise CycleError(cycle)


def links_of(course: Course) -> tuple[vocabulary.Link, ...]:
    rows = course.links.order_by("id").values_list("prerequisite__name", "concept__name", "level")
    return tuple(vocabulary.Link(*row) for row in rows)


def add_links(course: Course, links: Iterable[vocabulary.Link]) -> list[Link]:
    """Add all of `links`, with any concepts they name, or none. Returns the rows that are new."""
    links = list(links)
    with changing(course):
        concepts = concepts_named(course, _names_in(links))
        stored = links_of(course)
        seen = set(stored)
        new = {}
        for prerequisite, concept, level in links:
            check_level(level)
            start, end = concepts[prerequisite], concepts[concept]
            link = vocabulary.Link(start.name, end.name, level)
            if link not in seen:
                new[link] = Link(course=course, prerequisite=start, concept=end, level=level)
        if cycle := find_cycle((*stored, *new)):
            raise CycleError(cycle)
        return Link.objects.bulk_create(list(new.values()))


def remove_links(course: Course, links: Iterable[vocabulary.Link]) -> None:
    """Remove those of `links` that exist. Their concepts stay."""
    links = list(links)
    with changing(course):
        ids = {name: found.pk for name, found in find_concepts(course, _names_in(links)).items()}
        unwanted = {(ids.get(start), ids.get(end), level) for start, end, level in links}
        rows = course.links.values_list("pk", "prerequisite", "concept", "level")
        course.links.filter(pk__in=[row[0] for row in rows if row[1:] in unwanted]).delete()
        course.concepts.filter(pk__in=ids.values()).update(listed=True)


def _names_in(links: list[vocabulary.Link]) -> list[str]:
    return [name for link in links for name in (link.prerequisite, link.concept)]
