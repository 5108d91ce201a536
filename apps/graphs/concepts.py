"""Finding and making concepts by name."""

from collections.abc import Iterable

from django.db.models import ForeignObjectRel, Q, QuerySet

from knowzones.engine.zones.vocabulary import LEVEL_NAMES, name_key
from knowzones.errors import InputError

from ..courses.api import Course
from .models import Concept

LONGEST_NAME = 255


def tidy_name(name: str, of: str) -> str:
    """`name` as it is stored, or an error that says what is wrong with this name of an `of`."""
    name = " ".join(name.split())
    if not name:
        raise InputError(f"The {of} needs a name.")
    if len(name) > LONGEST_NAME:
        raise InputError(
            f"The {of} name “{name[:30]}…” has {len(name)} characters; the limit is {LONGEST_NAME}."
        )
    if "\0" in name:
        raise InputError(f"The {of} name holds a null character, which cannot be stored.")
    return name


def check_level(level: int) -> None:
    if level not in LEVEL_NAMES:
        raise InputError(f"{level} is not a Bloom level: they run from 1 to 6.")


def concepts_of(course: Course) -> QuerySet[Concept]:
    """The concepts in use, by name: those that were merged or deleted are left out."""
    return course.concepts.filter(merged_into=None, deleted=False).order_by("key")


def search_concepts(course: Course, text: str) -> QuerySet[Concept]:
    """Those with every word of `text` in their name, a former name or their description."""
    found = concepts_of(course)
    for word in text.replace("\0", "").split()[:10]:
        key = name_key(word)
        merged = course.concepts.filter(key__contains=key).values("merged_into")
        found = found.filter(
            Q(key__contains=key) | Q(pk__in=merged) | Q(description__icontains=word)
        )
    return found


def find_concepts(course: Course, names: Iterable[str]) -> dict[str, Concept]:
    """The concept that each of `names` means, under the spelling given. Unknown ones are left out.

    The name of a merged concept means its successor.
    """
    by_id = course.concepts.in_bulk()
    by_key = {}
    for concept in by_id.values():
        successor = concept
        while successor.merged_into_id:
            successor = by_id[successor.merged_into_id]
        by_key[concept.key] = successor
    return {name: by_key[key] for name in names if (key := name_key(name)) in by_key}


def concepts_named(course: Course, names: Iterable[str]) -> dict[str, Concept]:
    """Like `find_concepts`, but unknown ones are created, under the first spelling given."""
    names = list(dict.fromkeys(names))
    found = find_concepts(course, names)
    new: dict[str, Concept] = {}
    for name in names:
        if name not in found and (key := name_key(name)) not in new:
            new[key] = Concept(course=course, name=tidy_name(name, "concept"), key=key)
    if not new:
        return found
    Concept.objects.bulk_create(new.values(), ignore_conflicts=True)
    return find_concepts(course, names)


def discard_unused(course: Course, concept_ids: Iterable[int]) -> None:
    """Delete those of the concepts that were only named in passing, so that typos do not linger.

    Call it inside `changing(course)`.
    """
    bare = concepts_of(course).filter(pk__in=concept_ids, description="", listed=False)
    unused = set(bare.values_list("pk", flat=True))
    # Asking Django what refers to a concept covers the apps above this one too.
    for relation in Concept._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            field = relation.field
            uses = field.model._base_manager.filter(**{f"{field.name}__in": unused})
            unused -= set(uses.order_by().values_list(field.name, flat=True).distinct())
    Concept.objects.filter(pk__in=unused).delete()
