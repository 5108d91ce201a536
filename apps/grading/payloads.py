"""What the workspace's script is sent. No student's id is ever among it."""

from typing import Any

from knowzones.engine.zones.vocabulary import LEVEL_NAMES

from ..exams.api import Question
from . import api


def skill_key(skill: api.SkillId) -> str:
    return "{}:{}".format(*skill)


def question_json(question: Question, skills: dict[api.SkillId, str]) -> dict[str, Any]:
    return {
        "id": question.pk,
        "revision": question.revision,
        "maximum": question.maximum,
        "voided": question.voided,
        "pointsByHand": api.plan_of(question).points_by_hand,
        "skills": [
            {"key": skill_key(skill), "name": name, "level": LEVEL_NAMES[skill[1]]}
            for skill, name in skills.items()
        ],
    }


def version_json(version: api.Version) -> dict[str, Any]:
    return {
        "author": version.author,
        "at": version.at,
        "what": version.what,
        "current": version.current,
        "blank": version.blank,
        "points": version.points,
        "byShare": version.by_share,
        "comment": version.comment,
        "tags": {skill_key(skill): verdict for skill, verdict in version.tags.items()},
    }


def card_json(card: api.Card) -> dict[str, Any]:
    return {**vars(card), "version": card.version and version_json(card.version)}
