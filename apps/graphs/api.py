"""What the graphs app offers."""

from .changes import Change, recording, revert, rows_reverted, track
from .concepts import (
    check_level,
    concepts_named,
    concepts_of,
    discard_unused,
    find_concepts,
    search_concepts,
    tidy_name,
)
from .downloading import FILE_FORMATS, download_graph
from .drawing import Chip, Edge, Node, draw
from .edits import (
    delete,
    edit_concept,
    edit_link,
    extend_graph,
    merge,
    save_syllabus,
    syllabus_text,
    type_lines,
    type_needs,
    unrelate,
)
from .history import Outdated, last_edit, undo_edit
from .links import CycleError, add_links, link_in_words, links_of, remove_links
from .models import Concept, Edit, Heading, Link, Occurrence, Relation
from .ontology import Statement, ontology_of, relate_concepts
from .picture import DIMENSIONS, Picture, Scope, draw_cycle, picture_of
from .reshaping import (
    LONGEST_DESCRIPTION,
    concept_leaving,
    consequences_of_deleting,
    deletion_weighed,
    hand_over,
)
from .suggesting import Suggestion, suggest
from .syllabus import Placement, Section, chapters_in, chapters_of, outline_of, place_concepts
from .transfer import add_graph, cycle_choices, graph_of, links_table

__all__ = [
    "DIMENSIONS",
    "FILE_FORMATS",
    "LONGEST_DESCRIPTION",
    "Change",
    "Chip",
    "Concept",
    "CycleError",
    "Edge",
    "Edit",
    "Heading",
    "Link",
    "Node",
    "Occurrence",
    "Outdated",
    "Picture",
    "Placement",
    "Relation",
    "Scope",
    "Section",
    "Statement",
    "Suggestion",
    "add_graph",
    "add_links",
    "chapters_in",
    "chapters_of",
    "check_level",
    "concept_leaving",
    "concepts_named",
    "concepts_of",
    "consequences_of_deleting",
    "cycle_choices",
    "delete",
    "deletion_weighed",
    "discard_unused",
    "download_graph",
    "draw",
    "draw_cycle",
    "edit_concept",
    "edit_link",
    "extend_graph",
    "find_concepts",
    "graph_of",
    "hand_over",
    "last_edit",
    "link_in_words",
    "links_of",
    "links_table",
    "merge",
    "ontology_of",
    "outline_of",
    "picture_of",
    "place_concepts",
    "recording",
    "relate_concepts",
    "remove_links",
    "revert",
    "rows_reverted",
    "save_syllabus",
    "search_concepts",
    "suggest",
    "syllabus_text",
    "tidy_name",
    "track",
    "type_lines",
    "type_needs",
    "undo_edit",
    "unrelate",
]
