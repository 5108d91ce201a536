"""The graph drawn: one dimension of it, whole or narrowed to a chapter or a neighbourhood."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from knowzones.engine.zones.vocabulary import UNDERSTAND

from ..courses.api import Course
from .concepts import concepts_of
from .drawing import Edge, Node, draw
from .links import link_in_words, links_of
from .ontology import ontology_of
from .syllabus import Section, chapters_in, outline_of
from .transfer import sections_by_path

DIMENSIONS = {"links": "Prerequisites", "syllabus": "Syllabus", "ontology": "Ontology"}
CHAPTER_COLOURS = 8  # As many as graph.css defines.
READABLE = 150  # With more arrows than this, a picture that fits the screen cannot be read.
AT_A_GLANCE = 24
NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


@dataclass(frozen=True)
class Scope:
    dimension: str = "links"
    chapter: str = ""
    concept: str = ""  # Keep to what is within `steps` arrows of it, up or down; 0 is no limit.
    steps: int | None = None  # Left out, it is two where that can be taken in, and else one.
    whole: bool = False  # Draw it all, however large.


@dataclass(frozen=True)
class Picture:
    nodes: list[Node]  # A concept's key is its name, and a heading's its path.
    edges: list[Edge]
    scope: Scope  # As asked, or narrowed further if that was too much to read.
    arrows: int  # How many the whole dimension has.
    colours: dict[str, str]  # Each chapter's class.

    def svg(self, dress: Callable[[Node], Node] = lambda node: node) -> SafeString:
        return draw(map(dress, self.nodes), self.edges, title=DIMENSIONS[self.scope.dimension])

    def standalone_svg(self) -> str:
        """With its own styles, in the plain CSS that drawing programs understand."""
        styles = render_to_string("graphs/standalone.css")
        empty = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"></svg>'
        head, rest = re.sub(NOT_IN_XML, "", self.svg() or empty).split(">", 1)
        return f'{head}><style>{styles}</style><rect width="100%" height="100%" fill="#fff"/>{rest}'


def picture_of(course: Course, scope: Scope) -> Picture:
    outline = outline_of(course)
    chapters = {chapter.title: chapter for chapter in chapters_in(outline)}
    colours = {title: f"chapter-{at % CHAPTER_COLOURS}" for at, title in enumerate(chapters)}
    home = {name: title for title in reversed(chapters) for name in chapters[title].all_concepts()}
    scope = scope if scope.chapter in chapters else replace(scope, chapter="")
    edges = _edges(course, scope.dimension, outline)
    arrows = len(edges)
    if arrows > READABLE and not (scope.whole or scope.chapter or scope.concept):
        scope = _first_look(scope, edges, list(chapters))

    inside: list[object] = []
    if scope.concept:
        inside = [scope.concept]
        if scope.steps is None:
            crowded = len(_near(edges, scope.concept, 2)) > AT_A_GLANCE
            scope = replace(scope, steps=1 if crowded else 2)
        edges = _near(edges, scope.concept, scope.steps)
    elif scope.chapter and scope.dimension == "syllabus":
        edges = _edges(course, "syllabus", [chapters[scope.chapter]])
        inside = [(scope.chapter,)]
    elif scope.chapter:
        inside = list(chapters[scope.chapter].all_concepts())
        edges = [edge for edge in edges if edge.end in inside]
    elif scope.dimension == "links":
        inside = list(concepts_of(course).values_list("name", flat=True))
    elif scope.dimension == "syllabus":
        inside = [(section.title,) for section in outline]

    def node(key: object) -> Node:
        if isinstance(key, tuple):
            return Node(key, key[-1], css_class="heading")
        name = str(key)
        if name not in home:
            return Node(name, name)
        return Node(name, name, css_class=colours[home[name]], title=f"{name} ({home[name]})")

    keys = dict.fromkeys([*(end for edge in edges for end in (edge.start, edge.end)), *inside])
    return Picture(list(map(node, keys)), edges, scope, arrows, colours)


def draw_cycle(cycle: list[str]) -> SafeString:
    """Its arrows are numbered as `cycle_choices` lists them."""
    edges = [
        Edge(start, end, str(number), "in-cycle", f"{end} needs {start}")
        for number, (start, end) in enumerate(pairwise(cycle), 1)
    ]
    return draw([Node(name, name) for name in cycle[:-1]], edges, title="The cycle")


def _edges(course: Course, dimension: str, outline: list[Section]) -> list[Edge]:
    if dimension == "ontology":
        return [
            Edge(said.whole, said.concept, said.kind.value[0].upper(), title=str(said))
            for said in ontology_of(course)
        ]
    if dimension == "syllabus":
        # Graphviz stacks separate trees from the bottom up.
        return [
            Edge(path, end)
            for path, section in sections_by_path(outline[::-1])
            for end in (*section.concepts, *((*path, sub.title) for sub in section.sections))
        ]
    return [
        Edge(
            link.prerequisite,
            link.concept,
            label="" if link.level == UNDERSTAND else str(link.level),
            title=link_in_words(link),
        )
        for link in links_of(course)
    ]


def _first_look(scope: Scope, edges: list[Edge], chapters: list[str]) -> Scope:
    """The first chapter, or with no syllabus the surroundings of a concept linked both ways."""
    if chapters and (len(chapters) > 1 or scope.dimension == "syllabus"):
        return replace(scope, chapter=chapters[0])
    into, out = Counter(edge.end for edge in edges), Counter(edge.start for edge in edges)
    central = max(into, key=lambda key: min(into[key], out[key]))
    return replace(scope, concept=str(central))


def _near(edges: list[Edge], centre: str, steps: int | None) -> list[Edge]:
    """The arrows on the ways into and out of `centre`, and not those to its cousins."""
    kept = set()
    for here, there in (("end", "start"), ("start", "end")):
        reached, frontier = set(), {centre}
        for _ in range(steps or len(edges)):
            if not frontier:
                break
            followed = {edge for edge in edges if getattr(edge, here) in frontier}
            kept |= followed
            reached |= frontier
            frontier = {getattr(edge, there) for edge in followed} - reached
    return [edge for edge in edges if edge in kept]
