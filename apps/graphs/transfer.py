"""A whole graph, or part of one, into a course and out of it."""

import json
from collections.abc import Iterable, Iterator
from itertools import pairwise

import pandas as pd

from knowzones.engine.zones.vocabulary import UNDERSTAND, Link, name_key
from knowzones.formats import ConceptEntry, LinkEntry, Reading, RelationEntry

from ..courses.api import Course, changing
from .concepts import concepts_named, concepts_of
from .links import add_links, links_of, remove_links
from .models import Concept, Relation
from .ontology import Statement, ontology_of, relate_concepts
from .syllabus import Placement, Section, outline_of, place_concepts


def cycle_choices(cycle: list[str]) -> dict[str, str]:
    """The links of a cycle in words, each under the value that `add_graph` takes in `drop`."""
    return {_step(start, end): f"{end} needs {start}" for start, end in pairwise(cycle)}


def add_graph(
    course: Course, graph: Reading, drop: Iterable[str] = (), *, replace_syllabus: bool = False
) -> None:
    """Add all that `graph` holds, or nothing. A description that is there already stays.

    `drop` breaks cycles: those links are left out of `graph`, and removed from the course.
    """
    drop = set(drop)
    with changing(course):
        concepts = concepts_named(course, graph.concepts)

        def dropped(link: Link) -> bool:
            ends = (concepts[name].name if name in concepts else name for name in link[:2])
            return link.level <= UNDERSTAND and _step(*ends) in drop

        described = []
        for entry in graph.outline:
            if entry.description and not (concept := concepts[entry.name]).description:
                concept.description = entry.description
                described.append(concept)
        Concept.objects.bulk_update(described, ["description"], batch_size=500)
        listed = [concepts[entry.name].pk for entry in graph.outline]
        course.concepts.filter(pk__in=listed).update(listed=True)
        if graph.headings or replace_syllabus:
            placements = (Placement(e.name, e.headings, e.locator) for e in graph.outline)
            place_concepts(course, placements, graph.headings, replace=replace_syllabus)
        if graph.relations:
            statements = (Statement(a, Relation.Kind(kind), b) for a, kind, b, _ in graph.relations)
            relate_concepts(course, statements)
        if drop:
            remove_links(course, filter(dropped, links_of(course)))
        if graph.links:
            add_links(course, (link for link, _ in graph.links if not dropped(link)))


def graph_of(course: Course) -> Reading:
    """All three dimensions, as `add_graph` takes them."""
    concepts = concepts_of(course).values_list("name", "description")
    sections = dict(sections_by_path(outline_of(course)))
    outline = [ConceptEntry(name, description=description) for name, description in concepts]
    outline += [
        ConceptEntry(name, headings=path, locator=section.locators.get(name, ""))
        for path, section in sections.items()
        for name in section.concepts
    ]
    return Reading(
        course.name,
        headings=tuple(sections),
        outline=tuple(outline),
        links=tuple(LinkEntry(link, 0) for link in links_of(course)),
        relations=tuple(RelationEntry(a, kind.value, b) for a, kind, b in ontology_of(course)),
    )


def links_table(course: Course) -> pd.DataFrame:
    return pd.DataFrame(list(links_of(course)), columns=list(Link._fields))


def sections_by_path(
    sections: list[Section], above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Section]]:
    for section in sections:
        yield (*above, section.title), section
        yield from sections_by_path(section.sections, (*above, section.title))


def _step(start: str, end: str) -> str:
    return json.dumps([name_key(start), name_key(end)])
