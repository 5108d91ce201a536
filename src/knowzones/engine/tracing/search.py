"""A search as rounds: propose candidates, have each evaluated anywhere, tell the results.

Tasks, results and the checkpoint are JSON. What is proposed depends only on the results of whole
rounds, so the outcome is the same however the work is divided, ordered or interrupted.
"""

from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import Any

from .plan import Plan
from .results import Row, merit
from .splits import parse_split, splits_text
from .strategies import PROPOSERS, Fitted

__all__ = ["Plan", "Search"]

Json = dict[str, Any]


class Search:
    def __init__(self, plan: Plan, checkpoint: Mapping[str, Any] | None = None) -> None:
        saved = checkpoint or {"rows": [], "pending": [], "fits": {}}
        self.plan = plan
        self._rows: dict[int, Row] = {row["number"]: row for row in saved["rows"]}
        self._pending: dict[int, Json] = {task["number"]: task for task in saved["pending"]}
        self._fits: dict[int, Any] = {int(number): fit for number, fit in saved["fits"].items()}
        self._parse = cache(partial(parse_split, log=plan.log))

    @property
    def rows(self) -> list[Row]:
        """The candidates fitted so far, in the order in which they were proposed."""
        return [self._rows[number] for number in sorted(self._rows)]

    @property
    def done(self) -> int:
        return len(self._rows)

    @property
    def share(self) -> float:
        """Of the work that is done, roughly."""
        done, space = self.done, self.plan.space
        expected = max(space.candidates, (done + len(self._pending)) * (1 if space.exact else 1.1))
        return done / expected

    def propose(self) -> list[Json]:
        """The tasks of this round that have no result yet. There are none once it is finished."""
        if not self._pending:
            proposals = PROPOSERS[self.plan.settings.strategy](self.plan, self._fitted())
            self._pending = {
                number: {"number": number, "parent": parent, "splits": splits_text(splits)}
                for number, (splits, parent) in enumerate(proposals, len(self._rows))
            }
        return [task | {"start": self._fits.get(task["parent"])} for task in self._pending.values()]

    def tell(self, results: Iterable[Mapping[str, Any]]) -> None:
        """Take any of the round's results, in any order. One told twice counts once."""
        for result in results:
            number = result["row"]["number"]
            if self._pending.pop(number, None):
                self._rows[number], self._fits[number] = result["row"], result["fit"]
        best = sorted(self._fits, key=lambda number: merit(self._rows[number]))
        parents = {0, *best[: self.plan.settings.beam]}
        parents.update(task["parent"] for task in self._pending.values())
        self._fits = {number: fit for number, fit in self._fits.items() if number in parents}

    def checkpoint(self) -> Json:
        return {
            "version": 1,
            "rows": self.rows,
            "pending": list(self._pending.values()),
            "fits": {str(number): fit for number, fit in self._fits.items()},
        }

    def _fitted(self) -> list[Fitted]:
        rank = {row["number"]: at for at, row in enumerate(sorted(self.rows, key=merit))}
        return [
            Fitted(
                row["number"],
                row["parent"],
                # A database may give back the keys of stored JSON in another order.
                {name: self._parse(row["splits"][name]) for name in self.plan.model.names},
                rank[row["number"]],
            )
            for row in self.rows
        ]
