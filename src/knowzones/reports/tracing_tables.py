"""The results of `trace` and `search` as DataFrames, each by the name of its file."""

from collections.abc import Sequence

import pandas as pd

from knowzones.engine.tracing.models import MODELS
from knowzones.engine.tracing.results import Findings, Row, Traced

ANSWER_SCORES = (
    *("accuracy", "accuracy_right", "accuracy_wrong", "majority"),
    *("auc", "log_loss", "rmse"),
)
LATENCY_SCORES = ("rmse", "baseline_rmse")


def scores_of(model: str) -> tuple[str, ...]:
    return LATENCY_SCORES if MODELS[model].predicts_latency else ANSWER_SCORES


def parameters_table(rows: Sequence[Row]) -> pd.DataFrame:
    columns = ["parameter", "split", "group", "value", "shrunk", "rows", "status"]
    return pd.DataFrame(rows, columns=columns).astype({"value": float, "shrunk": float})


def curves_table(traced: Traced) -> pd.DataFrame:
    columns = ["skill", "opportunity", "rows", "observed", "error", "predicted"]
    return pd.DataFrame(traced.curves, columns=columns)


def search_table(table: Sequence[Row], model: str, strategy: str) -> pd.DataFrame:
    """Best first, but in order of size for `uniform`, as the paper has it."""
    figures = ["log_likelihood", "aic", "bic", "validation", "criterion", *scores_of(model)]
    columns = ["rank", "description", "size", *figures, *MODELS[model].names]
    frame = pd.DataFrame([row | row["splits"] for row in table], columns=columns)
    frame = frame.astype(dict.fromkeys(figures, float))
    order = "size" if strategy == "uniform" else "rank"
    return frame.sort_values(order, kind="stable", ignore_index=True)


def trace_tables(traced: Traced) -> dict[str, pd.DataFrame]:
    return {
        "parameters.csv": parameters_table(traced.parameters),
        "curves.csv": curves_table(traced),
    }


def search_tables(findings: Findings) -> dict[str, pd.DataFrame]:
    table = search_table(findings.table, findings.settings.model, findings.settings.strategy)
    return {"search.csv": table, **trace_tables(findings.best)}
