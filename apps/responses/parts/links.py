"""Adds a file's prerequisite links to those that the course has."""

from itertools import pairwise

from knowzones.engine.zones.vocabulary import LEVEL_NAMES, UNDERSTAND, Link, name_key
from knowzones.errors import InputError

from ...graphs.api import CycleError, add_links, find_concepts, remove_links
from ..models import Import
from .run import Later, Record, Run, listed, refuse_if, tally


def apply(run: Run) -> Record | None:
    course, reading = run.course, run.reading
    if not reading.links:
        return None
    known = find_concepts(course, reading.concepts)
    try:
        added = add_links(course, (entry.link for entry in reading.links))
    except CycleError as error:
        raise _closing_row(run, error) from error

    concepts = find_concepts(course, (name for link, _ in reading.links for name in link[:2]))
    ids = {
        row[1:]: row[0]
        for row in course.links.values_list("pk", "prerequisite", "concept", "level")
    }
    links = {ids[concepts[a].pk, concepts[b].pk, level] for (a, b, level), _ in reading.links}
    counts = {"new": len(added), "already in the course": len(links) - len(added)}
    run.effects.append(tally("link", counts))
    if new := [name for name in reading.concepts if name not in known]:
        run.effects.append(f"New concepts, which no question tests: {listed(new, 12)}.")
    run.sentences = [_in_words(entry.link) for entry in reading.links]
    return {"links": sorted(links), "new_links": [link.pk for link in added]}


def undo(upload: Import, record: Record, later: Later) -> None:
    added = set(record["new_links"])
    refuse_if(later, lambda other: added & set(other["links"]), "has some of the same links")
    stored = upload.course.links.values_list("pk", "prerequisite__name", "concept__name", "level")
    remove_links(upload.course, (Link(*row[1:]) for row in stored if row[0] in added))


def _in_words(link: Link) -> str:
    return (
        f"To {LEVEL_NAMES[link.level].lower()} {link.concept}, "
        f"a student must understand {link.prerequisite}."
    )


def _closing_row(run: Run, error: CycleError) -> InputError:
    """The reader has refused any cycle within the file, so this one runs through stored links."""
    steps = set(pairwise(map(name_key, error.cycle)))
    concepts = find_concepts(
        run.course, (name for link, _ in run.reading.links for name in link[:2])
    )

    def key(name: str) -> str:
        return concepts[name].key if name in concepts else name_key(name)

    row = max(
        row
        for (prerequisite, concept, level), row in run.reading.links
        if level <= UNDERSTAND and (key(prerequisite), key(concept)) in steps
    )
    cause = f"with the course's other links, this makes a cycle: {' → '.join(error.cycle)}"
    return run.reading.error_at(row, cause)
