"""What an instructor does in the editor. Each returns its `Edit`, unsaved if nothing changed."""

from collections.abc import Iterable
from hashlib import sha256

from knowzones.engine.zones.vocabulary import Link
from knowzones.errors import InputError
from knowzones.formats import LinkEntry, Reading
from knowzones.formats.graphs.outline import read_outline, write_outline
from knowzones.formats.graphs.typed import read_lines, read_needs
from knowzones.phrases import listed

from ..courses.api import Course, User
from .concepts import check_level, find_concepts
from .history import Outdated, editing
from .links import link_in_words, links_of, remove_links
from .models import Concept, Edit, Relation
from .ontology import Statement, remove_relation
from .reshaping import delete_concept, merge_concepts, update_concept
from .spelling import lists_apart, new_concepts
from .transfer import add_graph, graph_of


def type_lines(course: Course, author: User | None, text: str, drop: Iterable[str] = ()) -> Edit:
    """Lines such as `Selection sort: needs arrays, swapping`."""
    return extend_graph(course, author, lists_apart(course, read_lines(text), text), drop)


def type_needs(
    concept: Concept, author: User | None, text: str, level: int, drop: Iterable[str] = ()
) -> Edit:
    """The reply to "what does this need?": names with commas between them."""
    check_level(level)
    graph = lists_apart(concept.course, read_needs(concept.name, text, level), text)
    return extend_graph(concept.course, author, graph, drop)


def syllabus_text(course: Course) -> tuple[str, str]:
    """The syllabus as an outline to edit, and the `base` under which to save it."""
    text = write_outline(graph_of(course))
    return text, sha256(text.encode()).hexdigest()[:16]


def save_syllabus(
    course: Course, author: User | None, text: str, base: str, drop: Iterable[str] = ()
) -> Edit:
    """Make this outline the syllabus. A concept that it leaves out stays in the course."""
    with editing(course, author) as edit:
        if base != syllabus_text(course)[1]:
            raise Outdated(
                "The syllabus has changed since you opened it, and is now as drawn here. "
                "Save again to replace it with your outline."
            )
        graph = read_outline(text)
        edit.summary = f"Saved the syllabus.{new_concepts(course, graph)}"
        add_graph(course, graph, drop, replace_syllabus=True)
    return edit


def edit_link(
    course: Course, author: User | None, link: Link, level: int | None, drop: Iterable[str] = ()
) -> Edit:
    """Move a link to another level, or with none remove it."""
    with editing(course, author) as edit:
        if link not in links_of(course):
            raise InputError("That link is no longer there.")
        if level != link.level:
            remove_links(course, [link])
            edit.summary = f"Removed: {link_in_words(link)}"
        if level is not None:
            add_graph(course, Reading("", links=(LinkEntry(link._replace(level=level), 0),)), drop)
            edit.summary = f"Changed: {link_in_words(link._replace(level=level))}"
    return edit


def unrelate(course: Course, author: User | None, statement: Statement) -> Edit:
    with editing(course, author) as edit:
        remove_relation(course, statement)
        edit.summary = f"Removed: {statement}."
    return edit


def edit_concept(concept: Concept, author: User | None, name: str, description: str) -> Edit:
    with editing(concept.course, author) as edit:
        was = concept.name
        update_concept(concept, name=name, description=description)
        renamed = concept.name != was
        edit.summary = f"Renamed {was} to {concept.name}." if renamed else f"Described {was}."
    return edit


def merge(concept: Concept, author: User | None, into: str) -> Edit:
    with editing(concept.course, author) as edit:
        if not (successor := find_concepts(concept.course, [into]).get(into)):
            raise InputError(f"There is no concept “{into}” to merge into. Rename it instead.")
        merge_concepts(concept, successor)
        edit.summary = f"Merged {concept.name} into {successor.name}."
    return edit


def delete(concept: Concept, author: User | None) -> Edit:
    with editing(concept.course, author) as edit:
        delete_concept(concept)
        edit.summary = f"Deleted {concept.name}."
    return edit


def extend_graph(
    course: Course, author: User | None, graph: Reading, drop: Iterable[str] = ()
) -> Edit:
    drop = list(drop)
    with editing(course, author) as edit:
        new, before = new_concepts(course, graph), set(course.links.values_list("pk", flat=True))
        add_graph(course, graph, drop)
        rows = course.links.order_by("pk").values_list("pk", "concept__name", "prerequisite__name")
        said = [f"{concept} needs {needed}" for pk, concept, needed in rows if pk not in before]
        said += [f"{a} {Relation.Kind(kind).label} {b}" for a, kind, b, _ in graph.relations]
        added = f"Added: {listed(said, 4)}." if said else ""
        broken = " Dropped a link to break a cycle." if drop else ""
        edit.summary = f"{added}{new}{broken}".strip() or f"Listed {listed(graph.concepts)}."
    return edit
