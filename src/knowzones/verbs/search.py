"""From a practice log to the parameterization that predicts it best."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

import pandas as pd

from knowzones.engine.progress import Cancelled, Progress, silent
from knowzones.engine.tracing.evaluation import conclude, refit, run
from knowzones.engine.tracing.plan import Plan
from knowzones.engine.tracing.results import Findings
from knowzones.engine.tracing.search import Search
from knowzones.engine.tracing.settings import SearchSettings, TraceSettings
from knowzones.engine.tracing.splits import splits_text
from knowzones.formats.logs import Given
from knowzones.reports.tracing import search_report
from knowzones.reports.tracing_tables import scores_of, search_table, search_tables
from knowzones.verbs.folder import result_folder, write_summary
from knowzones.verbs.practice_logs import Logs, ReadingOptions, thread_count, write_tables
from knowzones.verbs.trace import ModelName, TraceResult


@dataclass(frozen=True, eq=False)
class SearchResult:
    """`best` is the winner, fitted again to the whole log."""

    best: TraceResult
    _findings: Findings = field(repr=False)
    _reading_notices: Sequence[str] = field(repr=False)

    @property
    def settings(self) -> SearchSettings:
        return self._findings.settings

    @property
    def finished(self) -> bool:
        """False if the search was stopped, and holds only the candidates fitted until then."""
        return self._findings.finished

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each candidate: its rank, size, fit, test scores and splits."""
        return search_table(self._findings.table, self.settings.model, self.settings.strategy)

    @property
    def test(self) -> dict[str, Any]:
        """The winner's scores on rows that had no part in choosing it."""
        scores = self._findings.test
        return {name: scores[name] for name in ("rows", *scores_of(self.settings.model))}

    @property
    def notices(self) -> tuple[str, ...]:
        return (*self._reading_notices, *self._findings.notices, *self._findings.best.notices)

    @property
    def summary(self) -> dict[str, Any]:
        """The figures of summary.json."""
        best = self.best.summary
        return {
            **{name: best.pop(name) for name in ("files", "rows_read", "left_out")},
            "settings": asdict(self.settings),
            "finished": self.finished,
            "candidates": len(self._findings.table),
            "observations": self._findings.observations,
            "best": {name: best[name] for name in best if name not in ("test", "notices")},
            "test": self.test,
            "notices": list(self.notices),
        }

    def write(self, out: str | PathLike[str]) -> None:
        """Write the tables, summary.json and report.html into the folder `out`."""
        with result_folder(out) as folder:
            self._write(folder)

    def _write(self, folder: Path) -> None:
        write_tables(folder, search_tables(self._findings))
        self.best._write_predictions(folder)
        report = search_report(self._findings, self.best.files, self._reading_notices)
        write_summary(folder, "search", self.summary, report)


def search(
    log: Given,
    model: ModelName = "bkt",
    by: str | Sequence[str] = SearchSettings.by,
    *,
    strategy: Literal["greedy", "uniform", "size", "exhaustive"] = "greedy",
    criterion: Literal["validation", "bic", "aic"] = "validation",
    holdout: Literal["sequence", "student", "paper"] = "sequence",
    folds: int = SearchSettings.folds,
    beam: int = SearchSettings.beam,
    splits: Mapping[str, str | float] | None = None,
    bounded: bool = True,
    latency_limit: float | None = None,
    test: Given | None = None,
    seed: int = SearchSettings.seed,
    threads: int | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress = silent,
    **reading: Unpack[ReadingOptions],
) -> SearchResult:
    """Find how specific each parameter of a student model should be.

    Ctrl-C, or `Cancelled` raised by `progress`, stops the search and returns what was done.

    Args:
        by: The columns, or products of them, that a parameter may be split by.
        strategy: Which parameterizations are fitted.
        criterion: What chooses among them.
        holdout: What is kept from the fit, for validation and for the test.
        folds: More than 1 makes the validation k-fold.
        beam: How many of the best candidates `greedy` builds on.
        splits: Parameters whose split is fixed, and left out of the search.
        test: A second log to score on. Without it, part of `log` is kept for that.
        seed: Of the random hold-outs.

    The other arguments are those of `trace`.

    Raises:
        InputError: Something given cannot be used, or the search is too large to finish.
    """
    settings = SearchSettings(
        model=model,
        splits=dict(splits or {}),
        bounded=bounded,
        latency_limit=latency_limit,
        by=(by,) if isinstance(by, str) else tuple(by),
        strategy=strategy,
        criterion=criterion,
        holdout=holdout,
        folds=folds,
        beam=beam,
        seed=seed,
    )
    threads = thread_count(threads)
    with ExitStack() as stack:
        folder = None if out is None else stack.enter_context(result_folder(out))
        progress(0.0, "Reading the log")
        logs = Logs.read(log, [*settings.by, *settings.splits.values()], reading)
        test_log, test_notices = logs.read_test(test)
        plan = Plan(logs.log, settings, test_log)
        progress(0.02, f"To fit: {plan.space}")
        state = Search(plan)
        try:
            run(state, threads, lambda done, step: progress(0.02 + 0.93 * done, step))
            progress(0.95, "Fitting the best to the whole log")
        except Cancelled, KeyboardInterrupt:
            if not state.done:
                raise
            progress = silent

        winner, notices = refit(state, threads), [*logs.reading.notices, *test_notices]
        repeat = TraceSettings(
            model=model,
            splits=splits_text(winner.layout.splits),
            bounded=bounded,
            latency_limit=latency_limit,
        )
        tested = plan.test if plan.has_test_log else None
        best = TraceResult(repeat, winner, logs, tested, [*notices, *plan.notices])
        result = SearchResult(best, conclude(state, winner), notices)
        if folder:
            result._write(folder)
    progress(1.0, "Done")
    return result
