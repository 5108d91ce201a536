"""Question maps follow a concept that is merged or deleted, and come back with an undo."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F

from knowzones.phrases import listed

from ..graphs.api import Concept, hand_over
from .models import Question, QuestionSkill


def follow_concept(concept: Concept, successor: Concept | None, **_: Any) -> None:
    _announce(concept.tested_by.values_list("question", flat=True))
    if successor:
        hand_over(QuestionSkill.objects.all(), "concept", concept, successor, "question", "level")
    else:
        concept.tested_by.all().delete()


def announce_undo(rows: list[dict[str, Any]], **_: Any) -> None:
    _announce(row["question_id"] for row in rows)


def weigh_deletion(concept: Concept, **_: Any) -> str:
    tested = Question.objects.filter(skills__concept=concept).distinct().select_related("exam")
    others = QuestionSkill.objects.exclude(concept=concept).filter(question__in=tested)
    with_others = set(others.values_list("question", flat=True))
    names = {question.pk: f"{question.name} ({question.exam.name})" for question in tested}
    if not names:
        return ""
    bare = [name for pk, name in names.items() if pk not in with_others]
    return (
        f"It is taken off {listed(list(names.values()))}. "
        + (f"{listed(bare)} will then test nothing, and give no evidence. " if bare else "")
        + "Graders' tags on it are kept, but stop counting."
    )


def _announce(question_ids: Iterable[int]) -> None:
    Question.objects.filter(pk__in=set(question_ids)).update(revision=F("revision") + 1)
