"""All that a search settles before it starts: the rows, the choices and how long it will take."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from knowzones.errors import InputError

from . import checks
from .holdouts import TEST_SHARE, VALIDATION_SHARE, hold_out
from .log import Log
from .models import Parameter
from .overlap import overlap_notices
from .settings import SearchSettings
from .splits import NONE, Columns, Parameterization, completed, named_splits, parse_split, product

MOST_CANDIDATES = 20_000
MOST_SECONDS = 48 * 3600
SECONDS_FOR_A_ROW, SECONDS_FOR_A_FIT = 8e-7, 0.002  # Of one core. Only an estimate rests on these.
LONGEST_PRODUCT = 3
ROWS_FOR_A_PRODUCT = 5  # In the average group. Only the user can ask for a finer product.


@dataclass(frozen=True)
class Space:
    possible: int  # Parameterizations with the given splits.
    candidates: int  # Those that will be fitted.
    exact: bool  # Otherwise the search decides when to stop, and `candidates` is a guess.
    seconds: float  # On one core.

    def __str__(self) -> str:
        count = f"{self.candidates:,}" if self.candidates < 1e15 else f"{self.candidates:.1e}"
        about = "" if self.exact else "about "
        return f"{about}{count} candidates, about {in_words(self.seconds)} on one core"


class Plan:
    """Raises `InputError` for anything that would spoil the search. The same inputs give the same.

    `test` rows only ever score. The rest, `training`, give AIC and BIC, and are divided again into
    `folds` for the validation criterion.
    """

    def __init__(self, log: Log, settings: SearchSettings, test: Log | None = None) -> None:
        self.log, self.settings, self.has_test_log = log, settings, test is not None
        self.whole, self.notices = checks.check_log(log, settings)
        self.model = self.whole.model
        if any(name.strip().lower() == "all" for name in settings.splits):
            raise InputError("fixing the split of all parameters leaves nothing to search")
        self.fixed = named_splits(self.model, settings.splits, log)
        checks.check_splits(self.whole, self.fixed)
        self.by = self._columns()
        self._help_tells = any("help" in columns for columns in self.by) and (
            checks.gives_answer_away(self.whole, "help")
        )
        if self._help_tells and checks.HELP_NOTICE not in self.notices:
            self.notices.append(checks.HELP_NOTICE)
        if settings.holdout == "student" and any("student" in columns for columns in self.by):
            self.notices.append("Held-out students are new, so a split by student cannot help.")

        self.informed = [p for p in self.model.parameters if self.whole.informing(p).any()]
        self.open = [parameter for parameter in self.informed if parameter.name not in self.fixed]
        if not self.open:
            raise InputError("every parameter is fixed, which leaves nothing to search")
        rng, kind = np.random.default_rng(settings.seed), settings.holdout
        if test is None:
            [(self.training, self.test)] = hold_out(self.whole, kind, 1, TEST_SHARE, rng)
        else:
            self.training, self.test = self.whole, checks.check_test(test, self.whole)
            self.notices += overlap_notices(self.whole, self.test)
        self.folds = hold_out(self.training, kind, settings.folds, VALIDATION_SHARE, rng)
        self._coarse: dict[Columns, bool] = {}
        self._refuse_if_endless()

    @property
    def root(self) -> Parameterization:
        """The simplest candidate."""
        return completed(self.model, self.fixed, NONE)

    @property
    def varied(self) -> list[Parameter]:
        """The parameters that every strategy splits. Only `greedy` frees a constant."""
        return [parameter for parameter in self.open if parameter.constant is None]

    def choices(self, parameter: Parameter) -> list[Columns]:
        return [columns for columns in (NONE, *self.by) if self.allows(parameter, columns)]

    def allows(self, parameter: Parameter, columns: Columns) -> bool:
        return not (self._help_tells and "help" in columns and checks.sees_own_row(parameter))

    def products(self, first: Columns) -> list[Columns]:
        """Those of `first` with each given split that are worth a try."""
        joined = dict.fromkeys(product([*first, *other], self.log) for other in self.by)
        return [columns for columns in joined if columns != first and self._is_coarse(columns)]

    @cached_property
    def space(self) -> Space:
        settings = self.settings
        counts = [len(self.choices(parameter)) for parameter in self.varied]
        possible, pairs = math.prod(counts), len(list(combinations(self.by, 2)))
        scan = len(self.open) * (len(self.by) + 2)
        candidates = {
            "uniform": len(self.by) + 1,
            "exhaustive": possible,
            "size": min(possible, MOST_CANDIDATES, 3 * self.patience),
            "greedy": scan * settings.beam * (2 + len(self.open) // 2) + len(self.open) * pairs,
        }[settings.strategy]
        each = SECONDS_FOR_A_FIT + SECONDS_FOR_A_ROW * len(self.training.rows)
        seconds = candidates * each * (2 + settings.folds) * (1 + self.model.predicts_latency)
        return Space(possible, candidates, settings.strategy in ("uniform", "exhaustive"), seconds)

    @property
    def patience(self) -> int:
        """How many larger candidates in a row must do no better before `size` stops."""
        return max(32, 2 * len(self.varied) * len(self.by))

    def _columns(self) -> list[Columns]:
        by = []
        for given in self.settings.by:
            columns = parse_split(given, self.log)
            if not isinstance(columns, tuple):
                raise InputError(f"there is no column {given!r} to split by", file=self.log.name)
            checks.check_columns(self.whole, columns, own_row=False)
            for column in set(columns) - {"help"}:
                checks.check_columns(self.whole, (column,), own_row=True)
            by.append(columns)
        return [columns for columns in dict.fromkeys(by) if columns]

    def _is_coarse(self, columns: Columns) -> bool:
        if columns not in self._coarse:
            self._coarse[columns] = columns in self.by or (
                len(columns) <= LONGEST_PRODUCT
                and checks.observed_groups(self.training, columns) * ROWS_FOR_A_PRODUCT
                <= self.training.observations
            )
        return self._coarse[columns]

    def _refuse_if_endless(self) -> None:
        space = self.space
        if (space.exact and space.candidates > MOST_CANDIDATES) or space.seconds > MOST_SECONDS:
            greedy = "use the greedy strategy, " * (self.settings.strategy == "exhaustive")
            raise InputError(
                f"this search is too large to finish: {space}. The limits are "
                f"{MOST_CANDIDATES:,} candidates and {in_words(MOST_SECONDS)}. To make it smaller, "
                f"{greedy}split by fewer columns or fix some parameters' splits"
            )


def in_words(seconds: float) -> str:
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(2, round(seconds))} seconds"
