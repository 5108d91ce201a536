"""From a study of rival ACT-R models to which of them the data favours."""

import json
from collections.abc import Mapping
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from threading import Event
from typing import Any

import pandas as pd

from knowzones.engine.actr.studies.comparison import Comparison
from knowzones.engine.actr.studies.rounds import STEPS, Task, next_round
from knowzones.engine.actr.studies.study import Study
from knowzones.engine.cores import usable_cores
from knowzones.engine.progress import Cancelled, Progress, part_of, silent
from knowzones.errors import InputError
from knowzones.formats import Source, write_csv
from knowzones.formats.studies import read_study, study_from
from knowzones.reports import comparison_tables
from knowzones.reports.comparison import comparison_report
from knowzones.verbs.folder import result_folder, write_summary


@dataclass(frozen=True, eq=False)
class CompareResult:
    """What `compare` found."""

    comparison: Comparison = field(repr=False)

    @property
    def verdict(self) -> str:
        return self.comparison.verdict

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row for each model, lowest BIC first: its size, its fit and its criteria."""
        return comparison_tables.comparison_table(self.comparison)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """For each model and cell: observed, its interval, predicted and the residual."""
        return comparison_tables.cells_table(self.comparison)

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """Each fitted value, with its standard error or the reason why it has none."""
        return comparison_tables.values_table(self.comparison)

    @cached_property
    def counts(self) -> pd.DataFrame:
        """The count of free parameters, item by item, with the reason for each."""
        return comparison_tables.counts_table(self.comparison)

    @cached_property
    def nested(self) -> pd.DataFrame:
        """The F-test and the likelihood-ratio test of each variant against its parents."""
        return comparison_tables.nested_table(self.comparison)

    @cached_property
    def recovery(self) -> pd.DataFrame:
        """The share of the data sets simulated from each model that BIC gives to each."""
        return comparison_tables.recovery_table(self.comparison)

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The runs needed and used, beside the precision of the data."""
        return comparison_tables.runs_table(self.comparison.study)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by the name of its file."""
        others = ("cells", "parameters", "counts", "nested", "recovery", "runs")
        return {"comparison": self.table} | {name: getattr(self, name) for name in others}

    @property
    def notices(self) -> tuple[str, ...]:
        """What a reader must know before believing the verdict."""
        return tuple(self.comparison.notes)

    @property
    def summary(self) -> dict[str, Any]:
        """The figures of summary.json."""
        study = self.comparison.study
        settings = ("objective", "count", "starts", "search_runs", "final_runs", "recovery", "seed")
        return {
            "title": study.title,
            "simulated_data": study.simulated_data,
            "settings": {name: getattr(study, name) for name in settings},
            "n": study.data.size,
            "best": self.comparison.best.name,
            "verdict": self.verdict,
            "models": json.loads(self.table.to_json(orient="records")),
            "notices": self.comparison.notes,
        }

    def write(self, out: str | PathLike[str]) -> None:
        """Write the tables, summary.json and report.html into the folder `out`."""
        with result_folder(out) as folder:
            self._write(folder)

    def _write(self, folder: Path) -> None:
        for name, table in self.tables.items():
            write_csv(table, folder / f"{name}.csv")
        write_summary(folder, "compare", self.summary, comparison_report(self.comparison))


def compare(
    study: str | PathLike[str] | Mapping[str, Any],
    *,
    seed: int | None = None,
    threads: int | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> CompareResult:
    """Fit each model of a study to its data, and compare them.

    Args:
        study: A study file, or a dict of the same keys, in which a table may be a DataFrame.
        seed: In place of the study's. The same seed gives the same result on any number of threads.
        threads: How many cores to use; all unless given.
        out: A folder to write the result into. Nothing is written without it.
        progress: Called with the share done and the name of the step.

    Raises:
        InputError: The study, a model or a table cannot be used.
    """
    if threads is not None and threads < 1:
        raise InputError(f"threads must be 1 or more, not {threads}")
    overrides = {} if seed is None else {"seed": seed}
    with ExitStack() as stack:
        folder = None if out is None else stack.enter_context(result_folder(out))
        progress(0.0, "Reading the study")
        if isinstance(study, Mapping):
            read = study_from({**study, **overrides}, Source.of)
        else:
            beside = Path(study).parent
            read = read_study(Source.of(study), lambda name: Source.of(beside / name), **overrides)
        results: list[list[Any]] = []
        start = 0.0
        for step, end in STEPS.items():
            if tasks := next_round(read, results):
                part = part_of(progress, start, end)
                results.append(_perform_all(read, tasks, threads or usable_cores(), part, step))
            start = end
        result = CompareResult(Comparison(read, results))
        if folder:
            result._write(folder)
    progress(1.0, "Done")
    return result


def _perform_all(
    study: Study, tasks: list[Task], threads: int, progress: Progress, step: str
) -> list[Any]:
    from knowzones.engine.actr.studies.tasks import perform  # Loads Numba.

    stop = Event()

    def unless_stopped(share: float, step: str) -> None:
        if stop.is_set():
            raise Cancelled

    with ThreadPoolExecutor(threads) as pool:
        futures = [pool.submit(perform, study, task, unless_stopped) for task in tasks]
        try:
            while True:
                done, waiting = wait(futures, 0.2, FIRST_EXCEPTION)
                results = [future.result() for future in futures if future in done]
                progress(len(done) / len(tasks), step)
                if not waiting:
                    return results
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
