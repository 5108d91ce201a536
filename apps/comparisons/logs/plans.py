"""What the engine needs before it fits: checked, without Numba, and once in each process."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache
from typing import Any, NamedTuple

from django.contrib.humanize.templatetags.humanize import intword

from knowzones.engine.tracing.checks import Request, check_trace
from knowzones.engine.tracing.log import Log
from knowzones.engine.tracing.plan import Plan, in_words
from knowzones.engine.tracing.settings import SearchSettings, TraceSettings
from knowzones.engine.tracing.splits import describe, parse_split, splits_text

from ..models import DataSet
from .inputs import Inputs


class Estimate(NamedTuple):
    figures: dict[str, str]
    notices: list[str]


def estimate(data_set: DataSet, settings: TraceSettings, test: DataSet | None = None) -> Estimate:
    """How much work it would be. Raises `InputError` for anything that would be refused."""
    inputs = Inputs.of(data_set, test)
    if not isinstance(settings, SearchSettings):
        request = request_of(inputs, settings)
        figures = {"Observations": f"{request.practice.observations:,}"}
        return Estimate(figures, [f"{describe(splits_text(request.splits))}.", *request.notices])
    plan = plan_of(asdict(inputs), asdict(settings))
    space = plan.space
    figures = {
        "Possible models": _count(space.possible),
        "To be fitted": ("" if space.exact else "≈ ") + _count(space.candidates),
        "On one worker": f"≈ {in_words(space.seconds)}",
    }
    return Estimate(figures, plan.notices)


def plan_of(inputs: Mapping[str, Any], settings: Mapping[str, Any]) -> Plan:
    return _plan(json.dumps([inputs, settings], sort_keys=True))


def request_of(inputs: Inputs, settings: TraceSettings) -> Request:
    log, test = _logs(inputs, settings)
    return check_trace(log, settings, test)


@lru_cache(maxsize=2)
def _plan(text: str) -> Plan:
    inputs, chosen = json.loads(text)
    settings = SearchSettings(**chosen)
    log, test = _logs(Inputs(**inputs), settings)
    return Plan(log, settings, test)


def _logs(inputs: Inputs, settings: TraceSettings) -> tuple[Log, Log | None]:
    train, test = inputs.read()
    if test is None:
        return train.log, None
    for split in [*getattr(settings, "by", ()), *settings.splits.values()]:
        parse_split(split, train.log)
        parse_split(split, test.log)  # It too must have the columns.
    return train.log, test.log


def _count(number: int) -> str:
    return f"{number:,}" if number < 10**9 else str(intword(number))
