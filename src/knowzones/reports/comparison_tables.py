"""A comparison of models as tables, for files, reports and pages alike."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from knowzones.engine.actr.studies.comparison import Comparison, Standing
from knowzones.engine.actr.studies.observations import Observations
from knowzones.engine.actr.studies.study import Study
from knowzones.engine.statistics.agreement import correlation, mean_absolute_deviation
from knowzones.engine.statistics.criteria import evidence_grade
from knowzones.engine.statistics.precision import (
    LARGEST_SD,
    PAPERS_SD,
    runs_needed,
    wilson_interval,
)
from knowzones.engine.statistics.scores import rmse


def comparison_table(comparison: Comparison) -> pd.DataFrame:
    """One row for each model, lowest BIC first."""
    return pd.DataFrame(_standing_row(comparison, one) for one in comparison.standings.values())


def cells_table(comparison: Comparison) -> pd.DataFrame:
    """One row for each model and cell: what was observed, its interval, and what is predicted."""
    data = comparison.study.data
    low, high = intervals(data)
    cells = pd.DataFrame(
        {
            "condition": [cell.condition for cell in data.cells],
            "outcome": [cell.event.name for cell in data.cells],
            "given": [cell.given.name for cell in data.cells],
            "measure": np.where(data.timed, "time", "proportion"),
            "n": np.where(data.timed, np.nan, data.totals),
            "observed": data.observed,
            "low": low,
            "high": high,
        }
    )
    tables = [
        cells.assign(model=name, predicted=one.predicted, residual=data.observed - one.predicted)
        for name, one in comparison.standings.items()
    ]
    table = pd.concat([table[data.shown] for table in tables], ignore_index=True)
    return table[["model", *cells.columns, "predicted", "residual"]]


def nested_table(comparison: Comparison) -> pd.DataFrame:
    blank = (math.nan, math.nan)
    rows = [
        (*pair[:4], *(pair.f_test or blank), *(pair.ratio_test or blank), pair.note)
        for pair in comparison.nested
    ]
    tests = ["f", "f_p", "chi_squared", "chi_squared_p"]
    return pd.DataFrame(rows, columns=["reduced", "full", "df", "residual_df", *tests, "note"])


def values_table(comparison: Comparison) -> pd.DataFrame:
    rows = [(name, *one) for name, got in comparison.standings.items() for one in got.estimates]
    table = pd.DataFrame(rows, columns=["model", "parameter", "value", "error", "flag"])
    return table.astype({"value": float, "error": float})


def counts_table(comparison: Comparison) -> pd.DataFrame:
    rows = [(name, *item) for name, one in comparison.standings.items() for item in one.items]
    return pd.DataFrame(rows, columns=["model", "item", "count", "reason", "by_rule"])


def recovery_table(comparison: Comparison) -> pd.DataFrame:
    rows = [
        (source, *won) for source, shares in comparison.recovery.items() for won in shares.items()
    ]
    return pd.DataFrame(rows, columns=["source", "chosen", "share"])


def runs_table(study: Study) -> pd.DataFrame:
    """The runs that the wanted precision takes, beside those used and the data's precision."""
    return pd.DataFrame(_runs_rows(study), columns=["basis", "n", "precision"])


def intervals(data: Observations) -> np.ndarray:
    """The low and the high ends of each proportion's 95% interval; NaN for a time."""
    pairs = zip(data.values.tolist(), data.totals.tolist(), strict=True)
    return np.array([wilson_interval(*pair) if pair[1] else (np.nan, np.nan) for pair in pairs]).T


def _standing_row(comparison: Comparison, standing: Standing) -> dict[str, Any]:
    data = comparison.study.data
    row: dict[str, Any] = {
        "model": standing.name,
        "parameters": standing.parameters,
        "fitted": standing.fitted,
    }
    for number, (measure, at) in enumerate(data.measures.items()):
        pair, suffix = (data.observed[at], standing.predicted[at]), f"_{measure}" * number
        r = float(correlation(*pair)) or math.nan
        row |= {f"r{suffix}": r, f"r2{suffix}": r * r, f"rmse{suffix}": rmse(*pair)}
        row[f"mad{suffix}"] = float(mean_absolute_deviation(*pair))
    gap, error = comparison.behind(standing)
    return row | {
        "g2": float(data.g_squared(standing.predicted)) if data.groups else math.nan,
        "log_likelihood": standing.log_likelihood,
        "aic": comparison.aic(standing),
        "bic": comparison.bic(standing),
        "delta_bic": gap,
        "delta_bic_error": error,
        "evidence": "" if standing is comparison.best else evidence_grade(gap),
        "aic_paper": comparison.aic(standing, "paper"),
        "bic_paper": comparison.bic(standing, "paper"),
        "aic_fitted": comparison.aic(standing, "fitted"),
        "bic_fitted": comparison.bic(standing, "fitted"),
    }


def _runs_rows(study: Study) -> Iterator[tuple[str, float, float]]:
    bounds = {"the paper's s = √0.5": PAPERS_SD, "the true worst case, s = 0.5": LARGEST_SD}
    for words, sd in bounds.items():
        needed = runs_needed(study.precision, study.alpha, sd)
        yield f"Runs needed with {words}", needed, study.precision
    for words, runs in (("while searching", study.search_runs), ("at the end", study.final_runs)):
        yield f"Runs of each condition {words}", runs, wilson_interval(runs / 2, runs)[1] - 0.5
    if study.data.groups:
        low, high = intervals(study.data)
        for words, at in (("narrowest", np.nanargmin), ("widest", np.nanargmax)):
            cell = at(np.where(study.data.shown, high - low, np.nan))
            yield (
                f"People behind the data's {words} interval",
                study.data.totals[cell],
                (high - low)[cell] / 2,
            )
