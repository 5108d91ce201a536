from collections.abc import Sequence

from django import template

from knowzones.formats.reading import RubricItem

from ...courses.api import Course
from ..concepts import concepts_of
from ..suggesting import suggest_for_rubric

register = template.Library()


@register.simple_tag
def concept_names(course: Course) -> list[str]:
    return list(concepts_of(course).values_list("name", flat=True))


@register.simple_tag
def with_offers(
    rubric: Sequence[RubricItem], names: list[str]
) -> list[tuple[RubricItem, list[str]]]:
    return list(zip(rubric, suggest_for_rubric([item.text for item in rubric], names), strict=True))
