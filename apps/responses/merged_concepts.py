"""Taking back a merge of concepts must not cost the grading that was done since."""

from typing import Any

from knowzones.errors import InputError

from ..exams.api import QuestionSkill
from .models import Tag


def check_tags_still_count(rows: list[dict[str, Any]], **_: Any) -> None:
    """`rows` are the question skills that an undo has touched, as they were and as they are."""
    touched = {(row["question_id"], row["concept_id"], row["level"]) for row in rows}
    kept = QuestionSkill.objects.filter(question__in={question for question, _, _ in touched})
    for question, concept, level in touched - set(kept.values_list("question", "concept", "level")):
        tags = Tag.objects.filter(
            judgement__answer__question=question,
            judgement__current=True,
            concept=concept,
            level=level,
        )
        if tag := tags.first():
            raise InputError(
                f"Answers to {tag.judgement.answer.question.name} have since been tagged with "
                f"{tag.concept.name}, and those tags would stop counting."
            )
