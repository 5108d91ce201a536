"""A log's time column: dates with times of day, or plain numbers that give an order."""

import datetime
import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowzones.engine.tracing.log import Coded
from knowzones.errors import InputError
from knowzones.formats.cells.dates import orders_of, parse_date
from knowzones.formats.cells.numbers import PLAIN
from knowzones.formats.logs.columns import Numbers, distinct, is_missing, paired
from knowzones.formats.logs.tables import LogTable
from knowzones.formats.sheets import Block
from knowzones.formats.table import quoted

DAY = 86_400
EPOCH = datetime.date(1970, 1, 1)
UNIX_SECONDS = 6e8, 4e9  # From 1989 to 2096.
SPREADSHEET_DAYS = 32_000, 70_000  # The same years, in days since 1900.
SPREADSHEET_1970 = 25_569
ISO = re.compile(r"\d{4}-\d\d-\d\d")
OFFSET = re.compile(r":\d\d(\.\d+)? ?(Z|[+-]\d\d(:?\d\d)?)$")
CLOCK = re.compile(
    r"T?(?<![\d:])(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\b\.?)?", re.I
)


class DateOrderNeeded(InputError):
    """Nothing in the column shows whether its dates start with the day or with the month."""


class Times(Numbers):
    """What a date such as 01/02/2024 means is known only once the whole column has been seen.

    Until then a row holds its seconds into the day, and `date_codes` points at its date's text.
    """

    def __init__(self, table: LogTable, position: int) -> None:
        super().__init__(table, position)
        self.date_position = table.find("date")
        self.needs |= set() if self.date_position is None else {self.date_position}
        self.numeric: bool | None = None
        self.offset: float | None = None
        self.dates: dict[str, int] = {"": 0}
        self.first_rows: dict[str, object] = {}
        self.date_codes: list[NDArray[np.int32]] = []

    def convert(self, block: Block) -> NDArray[Any]:
        cells = block.columns[self.position]
        if cells.dtype.kind == "M":
            return _since_1970(cells)
        if cells.dtype.kind in "iufm":
            self.numeric = True
            return super().convert(block)
        codes, texts = distinct(block, self.position)
        first = next((text for text in texts if not is_missing(text)), "")
        if CLOCK.fullmatch(first) and self.date_position is not None:
            days = Coded(*distinct(block, self.date_position))
            codes, pairs = paired(days, Coded(codes, texts))
            texts = [f"{_day_of(day)} {clock}" if day else "" for day, clock in pairs]
            first = next(filter(None, texts), "")
        if first and self.numeric is None:
            self.numeric = bool(PLAIN.fullmatch(first))
        if self.numeric:
            return self.numbers_in(block, codes, texts)[codes]
        seconds = self._iso(texts, first) if ISO.match(first) else np.full(len(texts), np.nan)
        rest = [
            at for at in np.flatnonzero(np.isnan(seconds)).tolist() if not is_missing(texts[at])
        ]
        dates = np.zeros(len(texts), np.int32)
        known = len(self.dates)
        if parts := self.parse_each(block, codes, ((at, texts[at]) for at in rest), self._split):
            dates[rest], seconds[rest] = zip(*parts, strict=True)
        self.date_codes.append(dates[codes])
        if len(self.dates) > known:
            rows = dict(zip(*np.unique(self.date_codes[-1], return_index=True), strict=True))
            for date, code in list(self.dates.items())[known:]:
                self.first_rows[date] = block.rows[rows[code]]
        return seconds[codes]

    def _iso(self, texts: list[str], first: str) -> NDArray[np.float64]:
        # All rows go by the first one's clock, which keeps both the true order and the local day.
        if self.offset is None:
            moment = pd.to_datetime(first, errors="coerce") if OFFSET.search(first) else pd.NaT
            offset = None if pd.isna(moment) else moment.utcoffset()
            self.offset = offset.total_seconds() if offset else 0.0
        cells = np.array(texts, object)
        moments = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True, cache=False)
        return _since_1970(moments.tz_localize(None).to_numpy()) + self.offset

    def _split(self, text: str) -> tuple[int, float]:
        clock = CLOCK.search(text)
        date = (text[: clock.start()] + text[clock.end() :]).strip(" ,") if clock else text
        if not date:
            raise ValueError("has no date. Write it as 2024-01-31 14:05:00")
        return self.dates.setdefault(date, len(self.dates)), _seconds(clock) if clock else 0.0

    def seconds(self) -> tuple[NDArray[np.float64], bool]:
        """A number to order each row by, NaN for a blank, and whether it is seconds since 1970."""
        values = self.values()
        if np.isnan(values).all():
            return values, False
        if self.numeric:
            low, high = np.nanmin(values), np.nanmax(values)
            for unit in (1, 1e3, 1e6, 1e9):
                if UNIX_SECONDS[0] < low / unit and high / unit < UNIX_SECONDS[1]:
                    return values / unit, True
            if SPREADSHEET_DAYS[0] < low and high < SPREADSHEET_DAYS[1] and (values % 1 > 0).any():
                return (values - SPREADSHEET_1970) * DAY, True
            return values, False
        if len(self.dates) > 1:
            values = values + self._midnights()[np.concatenate(self.date_codes)]
        return values, True

    def _midnights(self) -> NDArray[np.float64]:
        orders = {date: orders_of(date) for date in self.first_rows}
        telling = [date for date, either in orders.items() if len(either) == 1]
        doubtful = [date for date, either in orders.items() if len(either) == 2]
        first = self.table.options.dates or (min(orders[telling[0]]) if telling else "")
        for date in telling:
            if first not in orders[date]:
                why = (
                    "as was asked" if self.table.options.dates else f"as {quoted(telling[0])} does"
                )
                cause = f"{quoted(date)} cannot start with the {first}, {why}"
                raise self.table.error(cause, self.first_rows[date], self.position)
        if doubtful and not first:
            if len(orders) > 1:  # With a single date, neither order nor days depend on it.
                raise DateOrderNeeded(
                    f"{quoted(doubtful[0])} could start with the day or with the month. Say which "
                    "with the option “dates” (day or month), or write dates as 2024-01-31",
                    file=self.table.file,
                    place=self.table.place(self.first_rows[doubtful[0]], self.position),
                )
            first = "month"
        midnights = [0.0]
        for date, row in self.first_rows.items():
            try:
                day = parse_date(date, first)
            except ValueError as error:
                raise self.table.error(f"{quoted(date)} {error}", row, self.position) from error
            midnights.append((day - EPOCH).days * DAY if day else np.nan)
        return np.array(midnights)


def _day_of(text: str) -> str:
    """A workbook or a DataFrame gives a date its midnight."""
    return CLOCK.sub("", text).strip()


def _since_1970(moments: NDArray[Any]) -> NDArray[np.float64]:
    return (moments - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _seconds(clock: re.Match[str]) -> float:
    hour, minute, second = int(clock[1]), int(clock[2]), float((clock[3] or "0").replace(",", "."))
    if hour > (12 if clock[4] else 23) or minute > 59 or second >= 61:
        raise ValueError("has no valid time of day. Write it as 2024-01-31 14:05:00")
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4] in "pP")
    return hour * 3600 + minute * 60 + second
