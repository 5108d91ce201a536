"""What came of many runs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from knowzones.errors import InputError


@dataclass(frozen=True)
class RunLimits:
    steps: int = 10_000  # Productions fired in one run.
    seconds: float = 86_400.0  # On the model's clock.
    chunks: int = 1_000  # Made in one run.
    # How many productions and chunks may be looked at in runs that hit a limit before the
    # remaining runs are given up. The default is a few seconds' worth.
    patience: int = 1_000_000_000

    def __post_init__(self) -> None:
        for name, most in (("steps", 10_000_000), ("seconds", 3_000_000), ("chunks", 100_000)):
            if not 1 <= getattr(self, name) <= most:
                raise InputError(f"the limit on a run's {name} must be from 1 to {most:,}")

    def words(self, cap: str) -> str:
        units = {"steps": "productions fired", "seconds": "s of model time", "chunks": "new chunks"}
        return f"the limit of {getattr(self, cap):,.0f} {units[cap]}"


class Times(NamedTuple):
    """Sums of whole milliseconds, which are exact however the runs were divided."""

    runs: int = 0
    total: int = 0
    squares: int = 0

    def plus(self, other: Self) -> Times:
        return Times(self.runs + other.runs, self.total + other.total, self.squares + other.squares)

    @property
    def mean(self) -> float:
        """In seconds."""
        return self.total / self.runs / 1000 if self.runs else math.nan

    @property
    def sd(self) -> float:
        if self.runs < 2:
            return 0.0 if self.runs else math.nan
        spread = self.runs * self.squares - self.total**2
        return math.sqrt(spread / (self.runs * (self.runs - 1))) / 1000


@dataclass(frozen=True)
class Tally:
    runs: int  # Fewer than were asked for if too many hit a limit.
    outcomes: Mapping[tuple[str, ...], Times]  # Of runs that ended; a label for each outcome slot.
    capped: Mapping[str, Times]  # Of the others, by the limit: "steps", "seconds" or "chunks".

    @property
    def endless(self) -> bool:
        return not self.outcomes


class ChunkUse(NamedTuple):
    """In how many retrievals a chunk had each part."""

    candidate: int
    competed: int  # It was one of several candidates.
    retrieved: int
    failed: int  # It was a candidate, and the retrieval failed.
    spread: int  # It gave activation to a candidate.


@dataclass(frozen=True)
class Usage:
    """What took part in some runs. Whatever took none is left out."""

    runs: int
    fired: Mapping[str, int]  # Times each production fired.
    contested: Mapping[str, int]  # Times it matched together with another.
    matched: Mapping[str, int]
    # For each production, those that fired in every run in which it did, itself included.
    companions: Mapping[str, frozenset[str]]
    chunks: Mapping[str, ChunkUse]  # A chunk made in a run is named by its slots and values.
    made: frozenset[str]  # Those of `chunks` that were made during a run.


class Event(NamedTuple):
    """A line of a trace."""

    time: float
    module: str
    text: str
    detail: bool = False  # A noisy utility or an activation, which explains a choice.

    def __str__(self) -> str:
        return f"{self.time:10.3f}   {self.module.upper():<13} {'  ' * self.detail}{self.text}"
