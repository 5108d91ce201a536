"""Findings as the JSON that is stored. Rows are kept by field name."""

from dataclasses import fields
from typing import Any, NamedTuple

from knowzones.engine.zones.validation.checks import Checks
from knowzones.engine.zones.validation.link_checks import LinkCheck
from knowzones.engine.zones.validation.matching import (
    Band,
    Comparison,
    Match,
    Matching,
    ZoneOutcome,
)
from knowzones.engine.zones.validation.question_checks import QuestionCheck

FORMAT = 1

_ROWS: dict[str, Any] = {
    "matches": Match,
    "zones": ZoneOutcome,
    "bands": Band,
    "links": LinkCheck,
    "questions": QuestionCheck,
}


class ClassFindings(NamedTuple):
    matching: Matching
    checks: Checks
    question_ids: list[int]  # By a question check's position.


def pack_class(found: ClassFindings) -> dict[str, Any]:
    parts = {"matching": _packed(found.matching), "checks": _packed(found.checks)}
    return {"format": FORMAT, "question_ids": found.question_ids, **parts}


def unpack_class(stored: dict[str, Any]) -> ClassFindings:
    matching, checks = (_unpacked(stored[part]) for part in ("matching", "checks"))
    return ClassFindings(Matching(**matching), Checks(**checks), stored["question_ids"])


def pack_student(comparisons: list[Comparison]) -> dict[str, Any]:
    return {"format": FORMAT, "comparisons": [each._asdict() for each in comparisons]}


def unpack_student(stored: dict[str, Any]) -> list[Comparison]:
    return [Comparison(**each) for each in stored["comparisons"]]


def _packed(part: Matching | Checks) -> dict[str, Any]:
    values = {field.name: getattr(part, field.name) for field in fields(part)}
    return {k: [row._asdict() for row in v] if k in _ROWS else v for k, v in values.items()}


def _unpacked(part: dict[str, Any]) -> dict[str, Any]:
    return {k: [_ROWS[k](**row) for row in v] if k in _ROWS else v for k, v in part.items()}
