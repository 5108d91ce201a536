"""Renaming, merging and deleting a concept, which may have been graded already."""

from django.db.models import Q, QuerySet
from django.dispatch import Signal

from knowzones.engine.zones.vocabulary import name_key
from knowzones.errors import InputError

from ..courses.api import Course, changing
from .concepts import concepts_of, find_concepts, tidy_name
from .links import CycleError, check_no_cycle
from .models import Concept, Link, Occurrence, Relation

LONGEST_DESCRIPTION = 10_000

concept_leaving = Signal()
"""Sent with a `concept` and its `successor`, which is None if it is being deleted."""

deletion_weighed = Signal()
"""Sent with a `concept`. A receiver returns what to say about deleting it, if anything."""


def update_concept(concept: Concept, *, name: str, description: str) -> None:
    course, name = concept.course, tidy_name(name, "concept")
    if len(description) > LONGEST_DESCRIPTION or "\0" in description:
        raise InputError(f"A description is text of at most {LONGEST_DESCRIPTION:,} characters.")
    with changing(course):
        _check_in_use(course, concept)
        holder = find_concepts(course, [name]).get(name, concept)
        if holder != concept:
            raise InputError(f"“{name}” already means {holder.name}. Merge the two instead.")
        former = course.concepts.filter(key=name_key(name)).exclude(pk=concept.pk)
        for merged in former:
            _give_up_name(merged)
        concept.name, concept.key = name, name_key(name)
        concept.description, concept.listed = description.replace("\r\n", "\n").strip(), True
        concept.save(update_fields=["name", "key", "description", "listed"])


def merge_concepts(concept: Concept, into: Concept) -> None:
    """`into` takes over all that `concept` has, and its name goes on meaning `into` in files."""
    course = concept.course
    if concept == into:
        raise InputError("A concept cannot be merged into itself.")
    with changing(course):
        _check_in_use(course, concept, into)
        pair = (concept, into)
        Link.objects.filter(prerequisite__in=pair, concept__in=pair).exclude(
            prerequisite=into, concept=into
        ).delete()
        Relation.objects.filter(concept__in=pair, whole__in=pair).delete()
        hand_over(Link.objects.all(), "prerequisite", concept, into, "concept", "level")
        hand_over(Link.objects.all(), "concept", concept, into, "prerequisite", "level")
        hand_over(Relation.objects.all(), "concept", concept, into, "kind", "whole")
        hand_over(Relation.objects.all(), "whole", concept, into, "kind", "concept")
        hand_over(Occurrence.objects.all(), "concept", concept, into, "heading")
        try:
            check_no_cycle(course)
        except CycleError as error:
            raise InputError(
                f"{concept.name} cannot be merged into {into.name}: that would make the cycle "
                f"{' → '.join(error.cycle)}. Remove one of its links first."
            ) from error
        concept_leaving.send(Concept, concept=concept, successor=into)
        _with_merged(concept).update(merged_into=into)
        course.concepts.filter(pk=into.pk, description="").update(description=concept.description)


def hand_over(rows: QuerySet, field: str, concept: Concept, into: Concept, *rest: str) -> None:
    """Point `field` at `into`, dropping each row for which it has one with the same `rest`."""
    taken = set(rows.filter(**{field: into}).values_list(*rest))
    moving = rows.filter(**{field: concept})
    twins = [row[0] for row in moving.values_list("pk", *rest) if row[1:] in taken]
    moving.filter(pk__in=twins).delete()
    moving.update(**{field: into})


def consequences_of_deleting(concept: Concept) -> list[str]:
    dependants = concept.links_out.values_list("concept__name", flat=True).distinct()
    needs = concept.links_in.values_list("prerequisite__name", flat=True).distinct()
    headings = concept.occurrences.values_list("heading__title", flat=True)
    related = [
        *concept.relations_out.values_list("whole__name", flat=True),
        *concept.relations_in.values_list("concept__name", flat=True),
    ]
    said = {
        "It stops being a prerequisite of": dependants,
        "Its own prerequisites are unlinked from it:": needs,
        "It leaves the syllabus under": headings,
        "The ontology no longer relates it to": related,
    }
    own = [f"{words} {', '.join(sorted(names))}." for words, names in said.items() if names]
    replies = deletion_weighed.send(Concept, concept=concept)
    return [*(reply for _, reply in replies if reply), *own]


def delete_concept(concept: Concept) -> None:
    course = concept.course
    with changing(course):
        _check_in_use(course, concept)
        concept_leaving.send(Concept, concept=concept, successor=None)
        course.links.filter(Q(prerequisite=concept) | Q(concept=concept)).delete()
        course.relations.filter(Q(whole=concept) | Q(concept=concept)).delete()
        concept.occurrences.all().delete()
        for member in _with_merged(concept):
            _give_up_name(member)


def _with_merged(concept: Concept) -> QuerySet[Concept]:
    """These move together, so a merged concept is always one step from the one in use."""
    return Concept.objects.filter(Q(pk=concept.pk) | Q(merged_into=concept))


def _give_up_name(concept: Concept) -> None:
    """No name's key holds a line break."""
    Concept.objects.filter(pk=concept.pk).update(deleted=True, key=f"\n{concept.pk}")


def _check_in_use(course: Course, *concepts: Concept) -> None:
    if concepts_of(course).filter(pk__in=[each.pk for each in concepts]).count() < len(concepts):
        raise InputError("That concept has been merged or deleted since.")
