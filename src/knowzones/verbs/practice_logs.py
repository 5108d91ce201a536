"""What `trace` and `search` share: reading their logs alike, and writing what they found."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypedDict

import pandas as pd

from knowzones.engine.cores import usable_cores
from knowzones.engine.tracing.log import Log
from knowzones.engine.tracing.splits import columns_named
from knowzones.errors import InputError
from knowzones.formats import write_csv
from knowzones.formats.logs import Given, LogOptions, LogReading, open_log, read_log


class ReadingOptions(TypedDict, total=False):
    """How to read a log. Whatever is not given is worked out; see docs/logs.md."""

    columns: Mapping[str, str]  # The header of each role's column: {"student": "user_id"}.
    attributes: Given | Sequence[Given]  # Tables of students or skills, joined to split by.
    bins: Mapping[str, int | Sequence[float]]  # By column: a number of bins, or where to cut.
    skill_model: str
    dates: str  # "day" or "month": which of them 01/02/2024 starts with.
    sheet: str
    encoding: str


@dataclass(frozen=True, eq=False)
class Logs:
    """A log, and what it takes to read others in the same way."""

    reading: LogReading
    attributes: Given | Sequence[Given]

    @classmethod
    def read(cls, given: Given, splits: Iterable[str | float], options: ReadingOptions) -> Self:
        """Only the columns that `splits` name are kept."""
        if unknown := options.keys() - ReadingOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        fields: dict[str, Any] = dict(options)
        attributes = fields.pop("attributes", None)
        attributes = () if attributes is None else attributes
        settings = LogOptions(**fields)
        table = open_log(given, settings)
        keep = [name for split in splits for name in columns_named(split, table.header)]
        table = replace(table, options=replace(settings, keep=list(dict.fromkeys(keep))))
        return cls(read_log(table, attributes=attributes), attributes)

    @property
    def log(self) -> Log:
        return self.reading.log

    def read_test(self, given: Given | None) -> tuple[Log | None, list[str]]:
        if given is None:
            return None, []
        reading = read_log(given, self.reading.options, self.attributes, "test")
        return reading.log, [f"In {reading.log.name}: {notice}" for notice in reading.notices]

    def read_unanswered(self, given: Given, splits: Iterable[str]) -> Log:
        """It needs only the columns that `splits` name."""
        options = self.reading.options
        keep = [name for split in splits for name in columns_named(split, self.log.column_names)]
        bins = {
            name: cuts
            for name, cuts in options.bins.items()
            if columns_named(name, keep)[0] in keep
        }
        options = replace(options, keep=list(dict.fromkeys(keep)), bins=bins)
        return read_log(given, options, self.attributes, answered=False).log


def thread_count(threads: int | None) -> int:
    if threads is None:
        return usable_cores()
    if threads < 1:
        raise InputError("the number of threads must be 1 or more")
    return threads


def write_tables(folder: Path, tables: Mapping[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        write_csv(table, folder / name)
