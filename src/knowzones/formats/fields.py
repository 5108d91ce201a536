"""A table whose columns have roles: typed values by role, and what to tell or ask the user."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from knowzones.errors import InputError
from knowzones.formats.cells.dates import orders_of, parse_date
from knowzones.formats.cells.numbers import decimal_mark, is_ambiguous, parse_number
from knowzones.formats.reading import Decision
from knowzones.formats.source import ReadOptions
from knowzones.formats.table import Cells, Table, quoted
from knowzones.phrases import listed

LONGEST_NAME = 200
DECIMAL_MARK = "decimal-mark"


@dataclass
class Fields:
    table: Table
    roles: Sequence[str]  # By position.
    options: ReadOptions
    notices: list[str] = field(default_factory=list)
    decisions: dict[str, Decision] = field(default_factory=dict)

    def positions(self, *roles: str) -> list[int]:
        return [position for position, role in enumerate(self.roles) if role in roles]

    def cells(self, role: str) -> Cells:
        """The role's column, or blanks if it has none."""
        if role in self.roles:
            return self.table.columns[self.roles.index(role)]
        return Cells(np.zeros(len(self.table), np.intp), [""])

    def beside(self, position: int, offset: int, role: str) -> Cells:
        """The column that far from `position`, or blanks unless it has this role."""
        if 0 <= position + offset < len(self.roles) and self.roles[position + offset] == role:
            return self.table.columns[position + offset]
        return self.cells("")

    def error(self, cause: str, index: int, role: str) -> InputError:
        return self.table.error(cause, index, next(iter(self.positions(role)), None))

    def ask(self, decision: Decision) -> str:
        """The user's answer, or else the decision's own. Empty while it is open."""
        decision = decision.answered(self.options.answers)
        return self.decisions.setdefault(decision.key, decision).answer

    def is_open(self, key: str) -> bool:
        return key in self.decisions and not self.decisions[key].answer

    def leave_out(self, drop: NDArray[np.bool_], reason: str) -> None:
        if drop.any():
            rows = [str(row) for row in self.table.rows[drop]]
            self.notices.append(f"Left out row{'s' * (len(rows) > 1)} {listed(rows)}: {reason}.")
            self.table = self.table.without(drop)

    def parse_at(
        self, position: int, parse: Callable[[str], Any], dtype: DTypeLike = object
    ) -> NDArray[Any]:
        cells = self.table.columns[position]

        def parse_or_refuse(text: str) -> Any:
            try:
                return parse(text)
            except ValueError as error:
                cause = f"{quoted(text)} {error}" if text else f"the cell {error}"
                raise self.table.error(cause, _first(cells, text), position) from error

        return cells.map(parse_or_refuse, dtype)

    def parse(
        self, role: str, parse: Callable[[str], Any], dtype: DTypeLike = object
    ) -> NDArray[Any]:
        if role in self.roles:
            return self.parse_at(self.roles.index(role), parse, dtype)
        return self.cells(role).map(parse, dtype)

    def names(self, role: str) -> NDArray[Any]:
        """A column in which every row must name something."""
        return self.parse(role, partial(parse_name, what=role))

    def numbers(self, role: str, clean: Callable[[str], str] = str) -> NDArray[np.float64]:
        """Rows by the role's columns, NaN for a blank; one blank column if it has none."""
        decimal = self._decimal_mark()

        def parse(text: str) -> float:
            return parse_number(clean(text), decimal)

        columns = [self.parse_at(position, parse, float) for position in self.positions(role)]
        return np.column_stack(columns or [np.full(len(self.table), np.nan)])

    def dates(self, role: str) -> NDArray[Any]:
        cells = self.cells(role)
        orders = {text: orders_of(text) for text in cells.values}
        shown = {order for either in orders.values() if len(either) == 1 for order in either}
        first = shown.pop() if len(shown) == 1 else ""
        doubtful = next((text for text, either in orders.items() if len(either) == 2), "")
        if doubtful and not first:
            first = self.ask(
                Decision(
                    "date-order",
                    f"Does {quoted(doubtful)} start with the day or with the month?",
                    {"day": "The day", "month": "The month"},
                    place=self.table.place(_first(cells, doubtful), self.roles.index(role)),
                    remedy="Write dates as 2024-01-31.",
                )
            )
        return self.parse(role, partial(parse_date, first=first))

    def _decimal_mark(self) -> str:
        """What settles a number like 1.234: the file's other numbers, its type, or the user."""
        columns = {at: self.table.columns[at] for at in self.positions("points", "score", "max")}
        texts = {text: at for at, cells in columns.items() for text in cells.values}
        doubtful = [text for text in texts if is_ambiguous(text)]
        if not doubtful:
            return ""
        shown = set(map(decimal_mark, texts)) - {""}
        used = {text[-4] for text in doubtful}
        grouped = any("." in text and "," in text for text in texts)
        if len(shown) == 1 and (used == shown or grouped):
            return shown.pop()
        if used == {"."} and self.table.decimal_point and not shown:
            return "."
        text, position = doubtful[0], texts[doubtful[0]]
        return self.ask(
            Decision(
                DECIMAL_MARK,
                f"Which is the decimal mark in numbers like {quoted(text)}?",
                {".": "The point, as in 2.5", ",": "The comma, as in 2,5"},
                place=self.table.place(_first(columns[position], text), position),
                remedy="Write them with two or four decimals, and with nothing between thousands.",
            )
        )


def parse_name(text: str, what: str) -> str:
    if not text:
        raise ValueError(f"is empty, so this row has no {what}")
    if len(text) > LONGEST_NAME:
        raise ValueError(f"is longer than {LONGEST_NAME} characters")
    return " ".join(text.split())


def parse_word(text: str, words: Mapping[str, str]) -> str:
    if text and text.casefold() not in words:
        raise ValueError(f"is not understood. Write {' or '.join(sorted(set(words.values())))}")
    return words.get(text.casefold(), "")


def _first(cells: Cells, text: str) -> int:
    return int(np.argmax(cells.codes == cells.values.index(text)))
