"""What the editor's page shows."""

from dataclasses import replace
from typing import Any

from django.db.models import Q

from knowzones.engine.zones.vocabulary import LEVEL_NAMES

from ..courses.api import Course
from . import api
from .address import REACHES, WHOLE, Address
from .picture import DIMENSIONS


def page_context(course: Course, address: Address, search: str) -> dict[str, Any]:
    ids = dict(api.concepts_of(course).values_list("name", "pk"))
    picture = api.picture_of(course, address.scope)
    # The address of a concept, less its id.
    to_concept = f"{address.page}?{address.query(concept=None)}&concept=".replace("?&", "?")
    centre = address.concept.name if address.concept else picture.scope.concept

    def dress(node: api.Node) -> api.Node:
        if node.key not in ids:
            return node
        url = f"{to_concept}{ids[node.label]}"
        attributes = {"hx-get": url, "hx-push-url": "true"}
        if node.key == centre:
            attributes["aria-current"] = "true"
        return replace(node, href=url, attributes=attributes)

    context = {
        "course": course,
        "address": address,
        "here": address.url(),
        "to_concept": to_concept,
        "unselected": address.url(concept=None, reach=None),
        "whole": address.url(reach=WHOLE, chapter=None),
        "dimensions": [(key, name, address.url(dimension=key)) for key, name in DIMENSIONS.items()],
        "reaches": REACHES,
        "levels": LEVEL_NAMES,
        "names": list(ids),
        "link_count": course.links.count(),
        "search": search,
        "found": api.search_concepts(course, search).values_list("pk", "name"),
        "picture": picture,
        "svg": picture.svg(dress),
        "reach": address.reach or str(picture.scope.steps),
        "narrowed_unasked": bool(picture.scope.concept or picture.scope.chapter)
        and not (address.concept or address.chapter),
        "last_edit": api.last_edit(course),
        "last_undone": api.last_undone(course),
    }
    if address.concept:
        context |= _about(course, address.concept)
    elif address.dimension == "syllabus":
        context["outline"], context["base"] = api.syllabus_text(course)
    return context


def _about(course: Course, concept: api.Concept) -> dict[str, Any]:
    links = course.links.select_related("prerequisite", "concept")
    relations = course.relations.select_related("concept", "whole")
    return {
        "concept": concept,
        "needs": links.filter(concept=concept).order_by("level", "prerequisite__key"),
        "needed_by": links.filter(prerequisite=concept).order_by("concept__key", "level"),
        "relations": relations.filter(Q(concept=concept) | Q(whole=concept)).order_by("pk"),
        "occurrences": concept.occurrences.select_related("heading").order_by("heading__position"),
        "former_names": concept.merged.filter(deleted=False).values_list("name", flat=True),
        "consequences": api.consequences_of_deleting(concept),
    }
