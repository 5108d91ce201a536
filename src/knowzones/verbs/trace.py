"""From a practice log to a fitted student model."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, silent
from knowzones.engine.tracing.checks import check_columns_of, check_test, check_trace
from knowzones.engine.tracing.describing import parameter_rows, traced
from knowzones.engine.tracing.fitting import Fit, fit, predict_log, score
from knowzones.engine.tracing.log import Log
from knowzones.engine.tracing.practice import Practice
from knowzones.engine.tracing.results import Traced
from knowzones.engine.tracing.settings import TraceSettings
from knowzones.engine.tracing.splits import splits_text
from knowzones.formats import write_csv
from knowzones.formats.logs import Given
from knowzones.reports.tracing import trace_report
from knowzones.reports.tracing_tables import curves_table, parameters_table, trace_tables
from knowzones.verbs.folder import result_folder, write_summary
from knowzones.verbs.practice_logs import Logs, ReadingOptions, thread_count, write_tables

ModelName = Literal["bkt", "dbn", "decomposition"]


@dataclass(frozen=True, eq=False)
class TraceResult:
    """A fitted model. Each table is built when it is first used."""

    settings: TraceSettings
    _fit: Fit = field(repr=False)
    _logs: Logs = field(repr=False)
    _test: Practice | None = field(repr=False)
    _notices: Sequence[str] = field(repr=False)

    @property
    def splits(self) -> dict[str, str]:
        """Every parameter's split, as `trace` takes them."""
        return splits_text(self._fit.layout.splits)

    @property
    def size(self) -> int:
        """The number of free values that some row informs."""
        return self._fit.size

    @property
    def log_likelihood(self) -> float:
        return self._fit.log_likelihood

    @property
    def aic(self) -> float:
        return self._fit.aic

    @property
    def bic(self) -> float:
        return self._fit.bic

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """A row for each value: parameter, split, group, value, shrunk, rows, status."""
        return parameters_table(list(parameter_rows(self._fit)))

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Observed and predicted means at each opportunity. A blank skill is all of them."""
        return curves_table(self._traced)

    @property
    def test(self) -> dict[str, Any] | None:
        """The scores on the test log, if one was given."""
        return self._traced.test

    @property
    def notices(self) -> tuple[str, ...]:
        return tuple(self._traced.notices)

    @property
    def files(self) -> list[str]:
        tested = [self._test.log.name] if self._test else []
        return [self._logs.log.name, *tested]

    @property
    def summary(self) -> dict[str, Any]:
        """The figures of summary.json."""
        tables, reading = ("parameters", "curves"), self._logs.reading
        return {
            "files": self.files,
            "rows_read": reading.rows_read,
            "left_out": dict(reading.left_out),
            "latency_limit": self.settings.latency_limit,
            **{name: value for name, value in vars(self._traced).items() if name not in tables},
        }

    def predict(self, log: Given) -> NDArray[np.float64]:
        """A prediction per row, in `log`'s order, that uses only what the student did before it.

        The number is the probability of a right answer or, for `decomposition`, the latency.
        """
        return predict_log(self._fit.predictor, self._read(log))

    def score(self, log: Given) -> dict[str, Any]:
        """Accuracy, AUC, log-loss and RMSE on another log."""
        predictor = self._fit.predictor
        return score(predictor, check_test(self._read(log), self._fit.layout.practice))

    def write(self, out: str | PathLike[str]) -> None:
        """Write the tables, summary.json and report.html into the folder `out`."""
        with result_folder(out) as folder:
            self._write(folder)

    def _read(self, given: Given) -> Log:
        log = self._logs.read_unanswered(given, self.splits.values())
        check_columns_of(log, like=self._fit.layout.practice)
        return log

    def _write(self, folder: Path) -> None:
        write_tables(folder, trace_tables(self._traced))
        self._write_predictions(folder)
        write_summary(folder, "trace", self.summary, trace_report(self._traced, self.files))

    def _write_predictions(self, folder: Path) -> None:
        if self._test:
            predicted = predict_log(self._fit.predictor, self._test.log).round(6)
            table = pd.DataFrame({"row": np.arange(1, len(predicted) + 1), "prediction": predicted})
            write_csv(table, folder / "predictions.csv")

    @cached_property
    def _traced(self) -> Traced:
        return traced(self._fit, self.settings.bounded, self._test, self._notices)


def trace(
    log: Given,
    model: ModelName = "bkt",
    splits: Mapping[str, str | float] | None = None,
    *,
    bounded: bool = True,
    latency_limit: float | None = None,
    test: Given | None = None,
    threads: int | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress = silent,
    **reading: Unpack[ReadingOptions],
) -> TraceResult:
    """Fit a student model to a practice log, which is a path or a DataFrame.

    Args:
        log: A row for each encounter of a student with a skill.
        model: "bkt", "dbn" or "decomposition".
        splits: By parameter: "none", a constant, a column, or a product such as "student+level".
            "all" sets the rest, and is "skill" unless given.
        bounded: Keep guess and slip below 0.5.
        latency_limit: Latencies of this many seconds or more are practice, and are not fitted.
        test: A second log to score the predictions on.
        threads: How many to use; one for each core unless given. The result is the same.
        out: A folder to write the result into. Nothing is written without it.
        progress: Called with the share done and the name of the step.
        **reading: `columns`, `attributes`, `bins`, `skill_model`, `dates`, `sheet`, `encoding`.

    Raises:
        InputError: Something given cannot be used. The message names the file, place and cause.
    """
    settings = TraceSettings(
        model=model, splits=dict(splits or {}), bounded=bounded, latency_limit=latency_limit
    )
    threads = thread_count(threads)
    with ExitStack() as stack:
        folder = None if out is None else stack.enter_context(result_folder(out))
        progress(0.0, "Reading the log")
        logs = Logs.read(log, settings.splits.values(), reading)
        test_log, test_notices = logs.read_test(test)
        request = check_trace(logs.log, settings, test_log)
        progress(0.3, "Fitting")
        fitted = fit(
            request.practice,
            request.splits,
            bounded,
            threads=threads,
            progress=lambda done, step: progress(0.3 + 0.5 * done, step),
        )
        notices = [*logs.reading.notices, *test_notices, *request.notices]
        result = TraceResult(settings, fitted, logs, request.test, notices)
        if folder:
            progress(0.9, "Writing the report")
            result._write(folder)
    progress(1.0, "Done")
    return result
