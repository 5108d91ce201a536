from typing import Any

from rest_framework import serializers as s

from knowzones.engine.zones import vocabulary
from knowzones.formats import LinkEntry, Reading
from knowzones.formats.reading import ConceptEntry, RelationEntry

from ...graphs import api
from ...planning.api import weakest_first
from ..operations import ANY_MEMBER, Call, Routes
from ..shapes import Asked, Id, Level, Link, Row, Search, Text, Texts
from .courses import COURSE

routes = Routes(
    "Graphs",
    "Concepts, with their prerequisite links, syllabus and ontology. To bring in a graph file, "
    "upload it.",
    {
        "concept": lambda call: api.concepts_of(call.course),
        "link": lambda call: _links(call),
        "relation": lambda call: _relations(call),
    },
)
CONCEPT = COURSE + "concepts/<id:concept_id>/"
LINK = COURSE + "links/<id:link_id>/"


class Concept(Row):
    class Meta:
        model = api.Concept
        fields = ["id", "name", "description"]


class StoredLink(Link):
    id = s.IntegerField()
    prerequisite = s.CharField(source="prerequisite.name")
    concept = s.CharField(source="concept.name")


class Relation(Row):
    """`concept` is a class, a part or an instance of `whole`."""

    concept = s.CharField(source="concept.name")
    whole = s.CharField(source="whole.name")

    class Meta:
        model = api.Relation
        fields = ["id", "concept", "kind", "whole"]


class Edit(s.Serializer):
    id = s.IntegerField(allow_null=True, help_text="Null if the graph had that already.")
    summary = Text()


class Syllabus(s.Serializer):
    outline = Text(help_text="As the editor shows it.")
    base = s.CharField(help_text="Send it back with a changed outline.")
    chapters = s.DictField(child=Text(), help_text="Of each concept, in teaching order.")


class TestedConcept(s.Serializer):
    id = s.IntegerField()
    name = s.CharField()
    verified = s.FloatField(allow_null=True, help_text="The share of students who showed it.")
    needs = Link(many=True)


class Consequences(s.Serializer):
    consequences = Texts()


class NewConcept(Asked):
    name = s.CharField()
    description = Text(max_length=api.LONGEST_DESCRIPTION, default="")


class ConceptChanges(Asked):
    name = s.CharField(required=False)
    description = Text(required=False)


class Successor(Asked):
    into = s.CharField(help_text="The name of the concept that stays.")


class MayDrop(Asked):
    drop = Texts(default=list, help_text="Links to drop, as a refused cycle names them.")


class NewLevel(MayDrop):
    level = Level()


class NewLink(MayDrop, Link):
    level = Level(default=vocabulary.UNDERSTAND)


class NewRelation(Asked):
    concept = s.CharField()
    kind = s.ChoiceField(api.Relation.Kind.values)
    whole = s.CharField()


class Lines(MayDrop):
    text = s.CharField(help_text="Lines such as `Selection sort: needs arrays, swapping`.")


class NewSyllabus(MayDrop):
    outline = Text(trim_whitespace=False)
    base = s.CharField()


class GraphFormat(Asked):
    format = s.ChoiceField(
        api.FILE_FORMATS, default="json", help_text="json holds it all; csv and xlsx, the links."
    )
    dimension = s.ChoiceField(list(api.DIMENSIONS), default="links", help_text="What svg draws.")
    chapter = Text(default="", help_text="Draw only this chapter.")


class LatestEdit(Asked):
    edit = Id(help_text="It must be the latest, so that a colleague's is never undone unseen.")


class UndoneEdit(Asked):
    edit = Id()


@routes.get(COURSE + "concepts/", roles=ANY_MEMBER, query=Search, lists=Concept)
def list_concepts(call: Call) -> Any:
    """List or search the concepts."""
    return call.page(api.search_concepts(call.course, call.query["search"]))


@routes.post(COURSE + "concepts/", body=NewConcept, gives=Concept)
def add_concept(call: Call) -> Any:
    """Add a concept, or get the one that has this name."""
    entry = ConceptEntry(**call.body)
    api.extend_graph(call.course, call.user, Reading("", outline=(entry,)))
    return api.find_concepts(call.course, [entry.name])[entry.name]


@routes.get(CONCEPT, roles=ANY_MEMBER, gives=Concept)
def read_concept(call: Call, concept: api.Concept) -> Any:
    """Read a concept."""
    return concept


@routes.patch(CONCEPT, body=ConceptChanges, gives=Concept)
def change_concept(call: Call, concept: api.Concept) -> Any:
    """Rename or describe a concept."""
    stored = {"name": concept.name, "description": concept.description}
    api.edit_concept(concept, call.user, **stored | call.body)
    return concept


@routes.delete(CONCEPT, gives=Edit)
def delete_concept(call: Call, concept: api.Concept) -> Any:
    """Delete a concept."""
    return api.delete(concept, call.user)


@routes.get(CONCEPT + "deletion/", gives=Consequences)
def weigh_deletion(call: Call, concept: api.Concept) -> Any:
    """Say what deleting a concept would do."""
    return {"consequences": api.consequences_of_deleting(concept)}


@routes.post(CONCEPT + "merge/", body=Successor, gives=Edit)
def merge_concept(call: Call, concept: api.Concept) -> Any:
    """Merge a concept into another, which takes over its links, questions and tags."""
    return api.merge(concept, call.user, call.body["into"])


@routes.get(COURSE + "links/", roles=ANY_MEMBER, lists=StoredLink)
def list_links(call: Call) -> Any:
    """List the prerequisite links."""
    return call.page(_links(call))


@routes.post(COURSE + "links/", body=NewLink, gives=Edit)
def add_link(call: Call) -> Any:
    """Add a link, and any concept that it names."""
    drop = call.body.pop("drop")
    graph = Reading("", links=(LinkEntry(vocabulary.Link(**call.body), 0),))
    return api.extend_graph(call.course, call.user, graph, drop)


@routes.patch(LINK, body=NewLevel, gives=Edit)
def change_link(call: Call, link: api.Link) -> Any:
    """Move a link to another level. It gets a new id."""
    return api.edit_link(call.course, call.user, _in_names(link), **call.body)


@routes.delete(LINK, gives=Edit)
def delete_link(call: Call, link: api.Link) -> Any:
    """Remove a link."""
    return api.edit_link(call.course, call.user, _in_names(link), None)


@routes.get(COURSE + "relations/", roles=ANY_MEMBER, lists=Relation)
def list_relations(call: Call) -> Any:
    """List the ontology's relations. They never feed inference."""
    return call.page(_relations(call))


@routes.post(COURSE + "relations/", body=NewRelation, gives=Edit)
def add_relation(call: Call) -> Any:
    """Add a relation, and any concept that it names."""
    entry = RelationEntry(call.body["concept"], call.body["kind"], call.body["whole"])
    return api.extend_graph(call.course, call.user, Reading("", relations=(entry,)))


@routes.delete(COURSE + "relations/<id:relation_id>/", gives=Edit)
def delete_relation(call: Call, relation: api.Relation) -> Any:
    """Remove a relation."""
    kind = api.Relation.Kind(relation.kind)
    statement = api.Statement(relation.concept.name, kind, relation.whole.name)
    return api.unrelate(call.course, call.user, statement)


@routes.get(COURSE + "syllabus/", roles=ANY_MEMBER, gives=Syllabus)
def read_syllabus(call: Call) -> Any:
    """Read the syllabus."""
    outline, base = api.syllabus_text(call.course)
    return {"outline": outline, "base": base, "chapters": api.chapters_of(call.course)}


@routes.put(COURSE + "syllabus/", body=NewSyllabus, gives=Edit, conflicts=True)
def save_syllabus(call: Call) -> Any:
    """Replace the syllabus. A concept that it leaves out stays in the course."""
    return api.save_syllabus(call.course, call.user, call.body.pop("outline"), **call.body)


@routes.post(COURSE + "graph/lines/", body=Lines, gives=Edit)
def type_lines(call: Call) -> Any:
    """Add concepts, links and relations as they are typed in the editor."""
    return api.type_lines(call.course, call.user, **call.body)


@routes.get(COURSE + "graph/edits/", lists=Edit)
def list_edits(call: Call) -> Any:
    """List the edits that can be undone, latest first."""
    return call.page(api.edits_of(call.course))


@routes.post(COURSE + "graph/undo/", body=LatestEdit, conflicts=True)
def undo_edit(call: Call) -> None:
    """Undo the latest edit."""
    api.undo_edit(call.course, call.body["edit"])


@routes.post(COURSE + "graph/redo/", body=UndoneEdit, conflicts=True)
def redo_edit(call: Call) -> None:
    """Redo the edit that was last undone, unless the graph or a map has changed since."""
    api.redo_edit(call.course, call.body["edit"])


@routes.get(COURSE + "graph/needs/", lists=TestedConcept)
def list_needs(call: Call) -> Any:
    """List the tested concepts with their prerequisites, weakest first."""
    return call.page(weakest_first(call.course))


@routes.get(COURSE + "graph/file", roles=ANY_MEMBER, query=GraphFormat, file=True)
def export_graph(call: Call) -> Any:
    """Download the graph."""
    scope = api.Scope(call.query["dimension"], call.query["chapter"], whole=True)
    return api.download_graph(call.course, call.query["format"], scope)


def _links(call: Call) -> Any:
    return call.course.links.select_related("prerequisite", "concept").order_by("pk")


def _relations(call: Call) -> Any:
    return call.course.relations.select_related("concept", "whole").order_by("pk")


def _in_names(link: api.Link) -> vocabulary.Link:
    return vocabulary.Link(link.prerequisite.name, link.concept.name, link.level)
