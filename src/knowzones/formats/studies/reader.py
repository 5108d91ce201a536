"""A study file, with the models and tables that it names, as a `Study`."""

import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import pandas as pd

from knowzones.engine.actr.model import Condition, Model, Text, Value, Variable, label
from knowzones.engine.actr.studies.observations import OBJECTIVES, Event
from knowzones.engine.actr.studies.study import Simulated, Study, Tabled
from knowzones.engine.statistics.precision import ALPHAS, PRECISIONS
from knowzones.errors import InputError
from knowzones.formats.actr import read_value
from knowzones.formats.sheets import decode
from knowzones.formats.source import Source
from knowzones.formats.studies.entrants import read_simulated
from knowzones.formats.studies.section import Section, is_number
from knowzones.formats.studies.tables import LIMITS, Vocabulary, read_observations, read_predictions

OpenFile = Callable[[str], Source]
"""Gives a file by the name that the study uses. A server looks it up, and opens no path."""

MOST = {"models": 20, "conditions": 200}
KEYS = (
    *("title", "data", "simulated", "outcome", "conditions", "events", "models", "objective"),
    *("count", "precision", "alpha", "starts", "runs", "final_runs", "recovery", "seed"),
)


def read_study(source: Source, open_file: OpenFile, **overrides: Any) -> Study:
    LIMITS.check("size", len(source.data), source.name)
    try:
        values = tomllib.loads(decode(source.data, "", source.name))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}", file=source.name) from error
    return study_from(values | overrides, open_file, source.name)


def study_from(values: Mapping[str, Any], open_file: OpenFile, file: str = "study") -> Study:
    """`values` are those of a study file. A table may also be a DataFrame."""
    top = Section(values, file)
    top.allow(*KEYS)
    for key, most in MOST.items():
        if not 1 <= len(top.section(key).values) <= most:
            raise top.error(key, f"a study needs from 1 to {most} {key}")
    sections = {name: top.section("models").section(name) for name in values["models"]}
    simulated: dict[str, Simulated] = {}
    for name, section in sections.items():
        if "predictions" not in section.values:
            simulated[name] = read_simulated(section, simulated, open_file)
    models = [entrant.model for entrant in simulated.values()]

    outcome = top.names("outcome") or Study.outcome
    for model in models:
        with top.blaming("outcome"):
            for slot in outcome:
                model.known(
                    "slot", slot if slot in model.slots else slot.split(".")[-1], model.slots
                )
    listed = top.section("conditions")
    conditions = {name: _condition(listed.section(name), models) for name in listed.values}
    outcomes = set(_labels(models, conditions.values())) if models else None
    vocabulary = Vocabulary(conditions, _events(top.section("events"), outcomes), outcomes)
    data, notices = read_observations(_table(top, "data", open_file), vocabulary)
    observed = {cell.condition for cell in data.cells}
    notices += [f"The condition {name} has no data." for name in conditions if name not in observed]
    notices += dict.fromkeys(f"{m.file}: {notice}" for m in models for notice in m.notices)

    def tabled(section: Section) -> Tabled:
        section.allow("predictions", "parameters", "fitted")
        parameters = section.whole("parameters", -1, 0, 10_000)
        predictions = read_predictions(_table(section, "predictions", open_file), vocabulary, data)
        return Tabled(predictions, parameters, section.whole("fitted", parameters, 0, 10_000))

    return Study(
        title=top.text("title", "A comparison of models"),
        entrants={name: simulated.get(name) or tabled(one) for name, one in sections.items()},
        conditions={name: one for name, one in conditions.items() if name in observed},
        data=data,
        simulated_data=top.switch("simulated"),
        outcome=outcome,
        objective=top.text("objective", Study.objective, OBJECTIVES),
        count=top.text("count", Study.count, ("paper", "fitted")),
        precision=top.number("precision", Study.precision, *PRECISIONS),
        alpha=top.number("alpha", Study.alpha, *ALPHAS),
        starts=top.whole("starts", Study.starts, 1, 100),
        runs=top.whole("runs", 0, 100, 1_000_000) if "runs" in values else None,
        final_runs=top.whole("final_runs", Study.final_runs, 100, 100_000_000),
        recovery=top.whole("recovery", Study.recovery, 0, 1_000),
        seed=top.whole("seed", Study.seed, 0, 2**63 - 1),
        notices=tuple(notices),
    )


def _table(section: Section, key: str, open_file: OpenFile) -> Source:
    given = section.values.get(key)
    if isinstance(given, list) and given and all(isinstance(row, Mapping) for row in given):
        given = pd.DataFrame(given, dtype=object)
    if isinstance(given, pd.DataFrame):
        return Source.of(given, f"{section.file}, {section.path}.{key}".replace(" .", " "))
    if not isinstance(given, str):
        raise section.error(key, "must be the name of a table's file, or a list of its rows")
    return open_file(given)


def _condition(section: Section, models: Collection[Model]) -> Condition:
    section.allow("goal", "slots", "off")
    goal, off = section.text("goal").lower() or None, section.names("off")
    given = section.section("slots")
    slots = {str(slot).lower(): _value(given, slot) for slot in given.values}
    for model in models:
        with section.blaming("goal"):
            if goal:
                model.known("chunk", goal, model.chunks)
        with section.blaming("slots"):
            for slot in slots:
                model.known("slot", slot, model.slots)
        with section.blaming("off"):
            for name in off:
                model.known("production", name, {rule for m in models for rule in m.productions})
    return Condition(goal, slots, off)


def _value(section: Section, slot: str) -> Value:
    value = section.values[slot]
    if isinstance(value, bool):
        return "t" if value else None
    if is_number(value):
        return float(value)
    with section.blaming(slot):
        return read_value(section.text(slot))


def _labels(models: Collection[Model], conditions: Collection[Condition]) -> Iterator[str]:
    """Every value that a run could end with. A model computes none of its own."""
    terms = [term for model in models for term in model.terms()]
    terms += [value for condition in conditions for value in condition.slots.values()]
    terms += [name for model in models for name in model.chunks]
    for term in (None, *terms):
        if not isinstance(term, Variable):
            yield label(term).lower()
            if isinstance(term, Text):
                yield from label(term).lower().split("/")


def _events(section: Section, outcomes: Collection[str] | None) -> dict[str, Event]:
    """An event lists outcomes, or events further up."""
    events: dict[str, Event] = {}
    for key in section.values:
        members: set[str] = set()
        for name in section.names(key):
            try:
                members |= Vocabulary((), events, outcomes).event(name).outcomes
            except ValueError as error:
                raise section.error(key, f"{name} {error}") from error
        if not members:
            raise section.error(key, "an event needs at least one outcome")
        events[str(key).lower()] = Event(str(key).lower(), frozenset(members))
    return events
