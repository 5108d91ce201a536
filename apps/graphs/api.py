"""What the graphs app offers."""

from .concepts import (
    check_level,
    concepts_named,
    concepts_of,
    discard_unused,
    find_concepts,
    tidy_name,
)
from .drawing import Chip, Edge, Node, draw
from .links import CycleError, add_links, links_of, remove_links
from .models import Concept, Heading, Link, Occurrence, Relation
from .ontology import Statement, ontology_of, relate_concepts
from .syllabus import Placement, Section, chapters_of, outline_of, place_concepts

__all__ = [
    "Chip",
    "Concept",
    "CycleError",
    "Edge",
    "Heading",
    "Link",
    "Node",
    "Occurrence",
    "Placement",
    "Relation",
    "Section",
    "Statement",
    "add_links",
    "chapters_of",
    "check_level",
    "concepts_named",
    "concepts_of",
    "discard_unused",
    "draw",
    "find_concepts",
    "links_of",
    "ontology_of",
    "outline_of",
    "place_concepts",
    "relate_concepts",
    "remove_links",
    "tidy_name",
]
