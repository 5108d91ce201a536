"""A question's skills, as tags name them."""

from ..exams.api import Question, QuestionSkill
from ..graphs.api import Concept

SkillId = tuple[int, int]  # A concept's id and a level.


def skills_tested(question: Question) -> dict[SkillId, str]:
    """Each skill's concept name, in the order of their keys."""
    rows = QuestionSkill.objects.filter(question=question.pk)
    return {row[:2]: row[2] for row in rows.values_list("concept", "level", "concept__name")}


def successors(course_id: int) -> dict[int, int]:
    """For each merged concept, the one that its tags now count toward."""
    merged = Concept.objects.filter(course=course_id, merged_into__isnull=False)
    into = {pk: successor for pk, successor in merged.values_list("pk", "merged_into") if successor}
    for concept in into:
        while into[concept] in into:
            into[concept] = into[into[concept]]
    return into
