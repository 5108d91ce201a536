"""A user's file, and what the user has said about how to read it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

import pandas as pd

from knowzones.errors import InputError


@dataclass(frozen=True)
class Limits:
    """What a file may hold. Anything larger is refused before it is read in full."""

    size: int = 50_000_000
    unpacked_size: int = 250_000_000
    entries: int = 20_000  # In a zip file.
    rows: int = 2_000_000
    columns: int = 5_000
    cells: int = 20_000_000

    def check(self, measure: str, amount: int, file: str) -> None:
        limit = getattr(self, measure)
        if amount > limit:
            words = {
                "size": f"is larger than the limit of {limit / 1e6:g} MB",
                "unpacked_size": f"unpacks to more than the limit of {limit / 1e6:g} MB",
            }.get(measure, f"has more than the limit of {limit:,} {measure}")
            raise InputError(f"the file {words}. Split it into smaller files", file=file)


LIMITS = Limits()


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)

    @classmethod
    def of(
        cls, given: str | PathLike[str] | pd.DataFrame, name: str = "table", limits: Limits = LIMITS
    ) -> Self:
        """The file at a path, or a DataFrame, which messages call `name`."""
        if isinstance(given, pd.DataFrame):
            labelled = any(given.index.names) or pd.api.types.is_string_dtype(given.index)
            # Reading a column of numbered students with a gap in it turns 17 into 17.0.
            return cls(name, given.to_csv(index=labelled, float_format="%.15g").encode())
        path = Path(given)
        try:
            limits.check("size", path.stat().st_size, path.name)
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise InputError(f"cannot be opened ({error.strerror})", file=str(path)) from error


class Response(NamedTuple):
    """What stood in one position of one attempt at a quiz."""

    question: str
    answer: str
    key: str


Attempts = Mapping[tuple[str, ...], tuple[Response, ...]]  # By student and times.


@dataclass(frozen=True)
class ReadOptions:
    """Anything left empty is worked out from the file."""

    kind: str = ""  # A key of `KINDS`. A file of another kind is refused.
    format: str = ""  # The name of a layout, such as "marks-wide".
    encoding: str = ""
    sheet: str = ""
    header_row: int = 0  # As a spreadsheet numbers it, from 1.
    roles: Mapping[int, str] = field(default_factory=dict)  # By `Column.position`.
    answers: Mapping[str, str] = field(default_factory=dict)  # By `Decision.key`.
    maxima: Mapping[str, float] = field(default_factory=dict)  # By question, from a map or an exam.
    attempts: Attempts = field(default_factory=dict)  # From a report on the same attempts.

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"roles": {str(at): role for at, role in self.roles.items()}}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        fields = dict(stored)
        fields["roles"] = {int(at): role for at, role in stored.get("roles", {}).items()}
        return cls(**fields)
