"""What a user asks for. Both kinds of settings go to JSON by `asdict`, and come back by `**`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from knowzones.errors import InputError

from .models import MODELS

STRATEGIES = ("greedy", "uniform", "size", "exhaustive")
CRITERIA = ("validation", "bic", "aic")
HOLDOUTS = ("sequence", "student", "paper")
MOST_FOLDS = 20


@dataclass(frozen=True, kw_only=True)
class TraceSettings:
    model: str = "bkt"
    # By parameter, by role (`learn`, for all four of dbn's) or `all`. A search leaves these alone.
    splits: Mapping[str, str | float] = field(default_factory=dict)
    bounded: bool = True
    latency_limit: float | None = None

    def __post_init__(self) -> None:
        _one_of("model", self.model, MODELS)
        if self.latency_limit is not None and not 0 < self.latency_limit < float("inf"):
            raise InputError("the latency limit must be a number of seconds above 0")


@dataclass(frozen=True, kw_only=True)
class SearchSettings(TraceSettings):
    by: Sequence[str] = ("skill", "student")
    strategy: str = "greedy"
    criterion: str = "validation"
    holdout: str = "sequence"
    folds: int = 1
    beam: int = 2
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        _one_of("strategy", self.strategy, STRATEGIES)
        _one_of("criterion", self.criterion, CRITERIA)
        _one_of("hold-out", self.holdout, HOLDOUTS)
        if not self.by:
            raise InputError("name at least one column to split by")
        if not 1 <= self.folds <= MOST_FOLDS:
            raise InputError(f"the number of folds must be from 1 to {MOST_FOLDS}")
        if self.folds > 1 and self.holdout == "paper":
            raise InputError("the paper's hold-out has no folds. Hold out sequences or students")
        if self.beam < 1:
            raise InputError("the beam must be 1 or more")
        if self.seed < 0:
            raise InputError("the seed must be 0 or more")


def _one_of(noun: str, given: str, known: Collection[str]) -> None:
    if given not in known:
        raise InputError(f"there is no {noun} {given!r}. Choose from {', '.join(known)}")
