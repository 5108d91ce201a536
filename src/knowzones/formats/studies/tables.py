"""A study's observed counts and mean times, and the predictions of a model run elsewhere."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from knowzones.engine.actr.studies.observations import Cell, Event, Observations
from knowzones.engine.statistics.agreement import Floats
from knowzones.errors import InputError
from knowzones.formats.cells.numbers import parse_number
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.layout import header_key
from knowzones.formats.sheets import open_sheets
from knowzones.formats.source import Limits, ReadOptions, Source
from knowzones.formats.table import quoted
from knowzones.phrases import listed

LIMITS = Limits(size=5_000_000, rows=2_000, columns=100)
LEAST_SHARE = 1e-6  # Stands in for a predicted 0, under which the data would be impossible.
LIKELY_MILLISECONDS = 100  # Where no unit is given, and no time is less.
_TIMES = ("meantime", "time", "rt", "meanrt", "latency", "responsetime", "reactiontime")
UNITS = {"": 1, "s": 1, "sec": 1, "seconds": 1, "ms": 1000, "msec": 1000, "milliseconds": 1000}
HEADERS = {
    "condition": "condition",
    **dict.fromkeys(("outcome", "response", "answer"), "outcome"),
    "given": "given",
    **dict.fromkeys(("count", "counts", "frequency"), "count"),
    **dict.fromkeys(("n", "total"), "n"),
    **dict.fromkeys(("proportion", "probability"), "proportion"),
    **{name + unit: "mean_time" for name in _TIMES for unit in UNITS},
}


@dataclass(frozen=True)
class Vocabulary:
    """What the rows of a table may name."""

    conditions: Collection[str]
    events: Mapping[str, Event]  # By lower-case name.
    outcomes: Collection[str] | None  # The values that any model can give, if that is known.

    def condition(self, text: str) -> str:
        for name in self.conditions:
            if name.casefold() == text.casefold():
                return name
        raise ValueError(f"is not one of the study's conditions: {listed(self.conditions, 12)}")

    def event(self, text: str) -> Event:
        name = "/".join(part.strip() for part in text.lower().split("/"))
        if not name or name in self.events:
            return self.events.get(name, Event())
        if self.outcomes is not None and not all(p in self.outcomes for p in name.split("/")):
            raise ValueError("is neither an event of the study nor a value that any model gives")
        return Event(name, frozenset({name}))


class Row(NamedTuple):
    cell: Cell
    numbers: Mapping[str, float]  # By role; blanks are left out.
    file: str
    row: int

    def error(self, cause: str) -> InputError:
        return InputError(cause, file=self.file, place=f"row {self.row}")


def read_observations(source: Source, vocabulary: Vocabulary) -> tuple[Observations, list[str]]:
    """The data, and notices of what was left out."""
    groups: dict[tuple[str, Event], list[Row]] = {}
    times: dict[Cell, Row] = {}
    uncounted = []
    for row in _rows(source, vocabulary, ("count", "proportion", "mean_time")):
        if row.numbers.keys() & {"count", "proportion"}:
            groups.setdefault((row.cell.condition, row.cell.given), []).append(row)
        elif row.cell.event.name:
            uncounted.append(row)
        if "mean_time" in row.numbers:
            first = times.setdefault(_timed(row.cell), row)
            if first is not row:
                raise row.error(f"row {first.row} already has the time of {row.cell}")
    for row in uncounted:
        _refuse_blank_as_zero(row, groups.get((row.cell.condition, row.cell.given), []))
    for outer, inner in permutations(groups.values(), 2):
        _refuse_counting_twice(outer, inner)

    values: dict[Cell, float] = {}
    notices = []
    for (condition, given), rows in groups.items():
        counts = _counts(rows)
        if any(counts.values()):
            values |= counts
        else:
            where = condition + f" given {given.name}" * bool(given.name)
            notices.append(f"Nobody was observed in {where}, so its cells are left out.")
    values |= {cell: row.numbers["mean_time"] for cell, row in times.items()}
    if not values:
        raise InputError("there are no counts and no mean times", file=source.name)
    return Observations(tuple(values), np.array(list(values.values()), float)), notices


def read_predictions(source: Source, vocabulary: Vocabulary, data: Observations) -> Floats:
    """A prediction for each cell of `data`. Rows for other cells are passed over."""
    found: dict[Cell, float] = {}
    for row in _rows(source, replace(vocabulary, outcomes=None), ("proportion", "mean_time")):
        for role, cell in (("proportion", row.cell), ("mean_time", _timed(row.cell))):
            if (
                role in row.numbers
                and found.setdefault(cell, row.numbers[role]) != row.numbers[role]
            ):
                raise row.error(f"{row.cell} is predicted twice")
    for cell in data.cells:
        if not cell.rest and cell not in found:
            kind = "mean_time" if cell.timed else "proportion"
            raise InputError(f"there is no {kind} for {cell}", file=source.name)
    predicted = np.array([found.get(cell, 0.0) for cell in data.cells])
    sums = data.group_sums(predicted)
    for at in np.flatnonzero(sums > 1.02):  # Leaves room for proportions that were rounded.
        cause = f"the proportions beside {data.cells[at]} add up to {sums[at]:.3g}"
        raise InputError(cause, file=source.name)
    predicted = np.where(data.shown, predicted, 1 - sums)
    for *shown, rest in data.groups.values():
        # Or else 0.33 three times would be charged for an outcome that it does not predict.
        if not data.shown[rest] and not data.values[rest] and _add_up_to_one(predicted[shown]):
            predicted[rest] = 0
    predicted = predicted.clip(LEAST_SHARE)
    return predicted / np.where(data.timed, 1, data.group_sums(predicted))


def _timed(cell: Cell) -> Cell:
    return Cell(cell.condition, cell.event if cell.event.name else cell.given, timed=True)


def _counts(rows: Sequence[Row]) -> dict[Cell, float]:
    """A group's cells, and last its rest unless they cover all that can happen."""
    given = rows[0].cell.given
    for one, other in combinations(rows, 2):
        if one.cell.event.outcomes & other.cell.event.outcomes:
            raise other.error(f"{other.cell} overlaps {one.cell.event.name} in row {one.row}")
    sizes = {row.numbers["n"] for row in rows if "n" in row.numbers}
    if len(sizes) > 1:
        raise rows[0].error("n is the number of people in the group, so its rows must agree on it")
    counts = {row.cell: _count(row, next(iter(sizes), None)) for row in rows}
    if sizes and _whole_but_for_rounding(rows, max(sizes)):
        ends = np.cumsum([0, *(row.numbers["proportion"] for row in rows)])
        counts = dict(zip(counts, np.diff((ends / ends[-1] * max(sizes)).round()), strict=True))
    rest = max(sizes, default=sum(counts.values())) - sum(counts.values())
    covered = frozenset().union(*(row.cell.event.outcomes for row in rows)) == given.outcomes
    if rest < 0 or (rest and covered):
        raise rows[0].error(f"the group's counts add up to {sum(counts.values()):g}, not to its n")
    return (
        counts
        if covered
        else counts | {Cell(rows[0].cell.condition, Event(), given, rest=True): rest}
    )


def _count(row: Row, size: float | None) -> float:
    if not row.cell.event.name:
        raise row.error("a count needs a value in the column outcome")
    if not row.cell.event.within(row.cell.given):
        raise row.error(f"{row.cell.event.name} is no part of the event {row.cell.given.name}")
    if "count" in row.numbers:
        return row.numbers["count"]
    if size is None:
        raise row.error("a proportion needs n, the number of people that it is out of")
    return round(row.numbers["proportion"] * size)


def _whole_but_for_rounding(rows: Sequence[Row], size: float) -> bool:
    """Three printed 0.33s of 200 people leave nobody over for an outcome that is not listed."""
    if any("count" in row.numbers for row in rows):
        return False
    shares = np.array([row.numbers["proportion"] for row in rows])
    exact = size <= 10 ** _places(shares)  # Then each rounded share still tells its count.
    return not exact and _add_up_to_one(shares)


def _add_up_to_one(shares: Floats) -> bool:
    """As nearly as their rounding lets one tell."""
    return bool(abs(shares.sum() - 1) < len(shares) / 2 / 10 ** _places(shares) + 1e-12)


def _places(shares: Floats) -> int:
    return next((n for n in range(2, 9) if np.allclose(shares, shares.round(n), 0, 1e-12)), 9)


def _refuse_blank_as_zero(blank: Row, group: Sequence[Row]) -> None:
    """Without n a group is the sum of its counts, which would say that nobody had this outcome."""
    told = (
        "n" in row.numbers or row.cell.event.outcomes & blank.cell.event.outcomes for row in group
    )
    if group and not any(told):
        raise blank.error(
            f"{blank.cell} has no count. Write 0 if nobody had that outcome, or give the group's n"
        )


def _refuse_counting_twice(outer: Sequence[Row], inner: Sequence[Row]) -> None:
    """A later step may divide one cell of an earlier step, but not repeat what that step told."""
    step = inner[0].cell
    if outer[0].cell.condition != step.condition or not step.given.name:
        return
    if outer[0].cell.given.name and outer[0].cell.given.within(step.given):
        return  # The other way round, which is checked in its turn.
    for row in outer:
        if row.cell.event.outcomes & step.given.outcomes and not step.given.within(row.cell.event):
            raise inner[0].error(f"these people are already counted in row {row.row}")


def _rows(source: Source, vocabulary: Vocabulary, measures: Sequence[str]) -> Iterator[Row]:
    fields = _fields(source, measures)
    conditions = fields.parse("condition", vocabulary.condition)
    events, givens = (fields.parse(role, vocabulary.event) for role in ("outcome", "given"))
    parsers = {"count": _whole, "n": _whole, "proportion": _share}
    numbers = {role: fields.parse(role, parse, float) for role, parse in parsers.items()}
    numbers["mean_time"] = _times(fields)
    for at, row in enumerate(fields.table.rows.tolist()):
        filled = {role: float(got[at]) for role, got in numbers.items() if not math.isnan(got[at])}
        yield Row(Cell(conditions[at], events[at], givens[at]), filled, source.name, row)


def _times(fields: Fields) -> Floats:
    """In seconds, from the unit that the column's title ends in."""
    titles = [header_key(fields.table.header[at]) for at in fields.positions("mean_time")]
    unit = next((u for name in _TIMES for u in UNITS if name + u in titles), "")
    times = fields.parse("mean_time", partial(_seconds, per_second=UNITS[unit]), float)
    given = times[~np.isnan(times)]
    if not unit and len(given) and given.min() >= LIKELY_MILLISECONDS:
        cause = "these times look like milliseconds. Call the column mean_time_ms, or mean_time_s"
        raise fields.error(cause, int(np.nanargmin(times)), "mean_time")
    return times


def _fields(source: Source, measures: Sequence[str]) -> Fields:
    for sheet in open_sheets(source, limits=LIMITS):
        for row, header in sheet.head.items():
            roles = [HEADERS.get(header_key(title), "") for title in header]
            if "condition" in roles and set(measures) & set(roles):
                fields = Fields(sheet.table(row), roles, ReadOptions())
                for role in filter(None, roles):
                    if roles.count(role) > 1:
                        raise fields.table.header_error(f"two columns hold {quoted(role)}")
                return fields
    cause = f"the table needs a column condition, and one of {', '.join(measures)}"
    raise InputError(cause, file=source.name)


def _whole(text: str) -> float:
    # A count has no decimals, so the mark in 1,234 or 1.234 sets off thousands.
    number = parse_number(text, "." if "," in text else ",")
    if number < 0 or number % 1 > 0 or number > 1e9:
        raise ValueError("is not a whole number of people")
    return number


def _share(text: str) -> float:
    share = parse_number(text.removesuffix("%").strip()) / (100 if text.endswith("%") else 1)
    if share < 0 or share > 1:
        raise ValueError("is not a proportion. Write it as 0.25 or 25%")
    return share


def _seconds(text: str, per_second: int) -> float:
    # Nobody answers in 1.410 ms, so there the mark sets off thousands.
    thousands = per_second > 1 and re.fullmatch(r"\d{1,2}[.,]\d{3}", text)
    seconds = (_whole(text) if thousands else parse_number(text)) / per_second
    if seconds < 0.01 or seconds > 3600:
        raise ValueError("is not a time from 10 ms to an hour. Milliseconds go under mean_time_ms")
    return seconds
