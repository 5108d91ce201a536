"""What a fit and a search found, as plain data that can be stored as JSON and shown anywhere."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from .settings import SearchSettings

Row = dict[str, Any]
VERSION = 1


@dataclass(frozen=True, eq=False)
class Traced:
    model: str
    splits: dict[str, str]
    description: str
    bounded: bool
    students: int
    skills: int
    observations: int
    size: int
    log_likelihood: float
    aic: float
    bic: float
    parameters: list[Row]  # parameter, split, group, value, shrunk, rows, status
    curves: list[Row]  # skill (None for all), opportunity, rows, observed, error, predicted
    test: Row | None  # The scores on a second log.
    notices: list[str]

    def to_json(self) -> dict[str, Any]:
        return {"version": VERSION, **vars(self)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{name: value for name, value in stored.items() if name != "version"})


@dataclass(frozen=True, eq=False)
class Findings:
    settings: SearchSettings
    table: list[Row]  # As `ranked` gives it.
    best: Traced  # The winner, fitted again to the whole log.
    observations: dict[str, int]  # In the training, validation and test rows.
    has_test_log: bool
    finished: bool
    notices: list[str]

    @property
    def test(self) -> Row:
        """The winner's scores on rows that had no part in choosing it."""
        return self.best.test or self.table[0]

    def to_json(self) -> dict[str, Any]:
        parts = {"settings": vars(self.settings), "best": self.best.to_json()}
        return {"version": VERSION, **vars(self), **parts}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        fields = {name: value for name, value in stored.items() if name != "version"}
        settings, best = SearchSettings(**stored["settings"]), Traced.from_json(stored["best"])
        fields.update(settings=settings, best=best)
        return cls(**fields)


def merit(row: Row) -> tuple[float, int, int]:
    """Lower is better. Of two that tie, the smaller wins, and then the earlier."""
    return round(row["criterion"], 2), row["size"], row["number"]


def ranked(rows: Iterable[Row]) -> list[Row]:
    """The rows of `evaluate`, best first, each with its `rank` from 1."""
    return [row | {"rank": rank} for rank, row in enumerate(sorted(rows, key=merit), 1)]
