"""What a typed name that is new to the course may have been meant for."""

import re
from dataclasses import replace
from difflib import get_close_matches

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats import Reading
from knowzones.phrases import listed

from ..courses.api import Course
from .concepts import concepts_of, find_concepts

MOST_NAMED = 6
LIKENESS = 0.85


def lists_apart(course: Course, graph: Reading, typed: str) -> Reading:
    """Read "needs moles and molar mass" as two links, if both are concepts and the whole is not.

    "Acids and bases" stays one name where it is in quotation marks, or has links of its own.
    """
    subjects = {entry.link.concept for entry in graph.links}
    subjects |= {name for a, _, b, _ in graph.relations for name in (a, b)}
    quoted = {name_key(name) for name in re.findall(r'["“]([^"”]*)["”]', typed)}
    needed = {entry.link.prerequisite for entry in graph.links} - subjects
    lists = {
        name: parts
        for name in needed
        if name_key(name) not in quoted and len(parts := re.split(r"(?i) (?:and|&) ", name)) > 1
    }
    known = find_concepts(course, [*lists, *(part for parts in lists.values() for part in parts)])
    names = {name_key(name): name for name in (*known, *graph.concepts)}
    lists = {
        name: [names[name_key(part)] for part in parts]
        for name, parts in lists.items()
        if name not in known and all(name_key(part) in names for part in parts)
    }
    links = (
        entry._replace(link=entry.link._replace(prerequisite=name))
        for entry in graph.links
        for name in lists.get(entry.link.prerequisite, [entry.link.prerequisite])
    )
    outline = (entry for entry in graph.outline if entry.name not in lists)
    return replace(graph, links=tuple(links), outline=tuple(outline))


def new_concepts(course: Course, graph: Reading) -> str:
    """Named, each with any concept that it resembles, so that a misspelling is seen at once."""
    known = find_concepts(course, graph.concepts)
    new = [name for name in graph.concepts if name not in known]
    others = dict(concepts_of(course).values_list("key", "name"))
    for at, name in enumerate(new[:MOST_NAMED]):
        for key in get_close_matches(name_key(name), others, 1, LIKENESS):
            new[at] = f"{name} (did you mean {others[key]}?)"
    return f" New concept{'s' * (len(new) > 1)}: {listed(new, MOST_NAMED)}." if new else ""
