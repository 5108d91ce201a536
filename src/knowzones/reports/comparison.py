"""The report of `compare`. The web pages draw the same sections."""

from collections.abc import Mapping

import pandas as pd

from knowzones.engine.actr.studies.comparison import Comparison
from knowzones.engine.actr.studies.study import Study
from knowzones.reports import comparison_tables as tables
from knowzones.reports.charts import Axis, Figure, Series, bar, scatter
from knowzones.reports.page import Cell, Chart, Column, Note, Report, Section, Table

UNITS = {"proportion": "proportion", "time": "mean time (s)"}
CELLS_NAMED = 8
SIMULATED = "The data of this study is simulated. It says nothing about people."


def comparison_report(comparison: Comparison) -> Report:
    study, table = comparison.study, tables.comparison_table(comparison)
    notes = [
        Note(note, warning=True) for note in [SIMULATED] * study.simulated_data + comparison.notes
    ]
    sections = [
        Section("Verdict", comparison.verdict, notes),
        _ranking(comparison, table),
        _fit(comparison),
        _nested(comparison),
        _recovery(comparison),
        Section(
            "Fitted values",
            "Standard errors are approximate, and left out where they would mean nothing.",
            _table(
                tables.values_table(comparison),
                model="Model",
                parameter="Parameter",
                value="Value:.3f",
                error="Standard error:.3f",
                flag="Warning",
            ),
        ),
        Section(
            "Free parameters",
            "Counted by the rules of Baker, Corbett and Koedinger, unless overruled.",
            _table(
                tables.counts_table(comparison),
                model="Model",
                item="Item",
                count="Counts:d",
                by_rule="By rule:d",
                reason="Reason",
            ),
        ),
        runs_section(study),
    ]
    figures = {
        "Lowest BIC": comparison.best.name,
        "Models": f"{len(table)}",
        "Cells": f"{study.data.shown.sum():,}",
        "n": f"{study.data.size:,}",
    }
    subtitle = (
        f"A comparison of models on {'simulated' if study.simulated_data else 'observed'} data"
    )
    shown = [sections[0], *(section for section in sections[1:] if section.blocks)]
    return Report(study.title, subtitle, shown, figures)


def runs_section(study: Study) -> Section:
    return Section(
        "How many runs",
        f"The least n with n ≥ (t(n − 1, α/2) · s / d)², for d = {study.precision:g} and "
        f"α = {study.alpha:g}. The other rows give half the width of a 95% interval.",
        _table(tables.runs_table(study), basis="Basis", n="n:,.0f", precision="Within ±:.3f"),
    )


def observed_against_predicted(cells: pd.DataFrame) -> Figure:
    """`cells` are the rows of `cells_table` for one measure."""
    unit, both = UNITS[cells["measure"].iloc[0]], cells[["observed", "predicted"]].to_numpy()
    series = [
        Series(str(model), rows["predicted"], rows["observed"], labels=_labels(rows))
        for model, rows in cells.groupby("model", sort=False)
    ]
    axes = {"x": Axis(f"Predicted {unit}"), "y": Axis(f"Observed {unit}")}
    return scatter(*series, **axes, diagonal=(both.min(), both.max()))


def residuals(cells: pd.DataFrame) -> Figure:
    """By cell or, where the cells' names would crowd out the plot, against the predictions."""
    unit, models = UNITS[cells["measure"].iloc[0]], cells.groupby("model", sort=False)
    y = Axis(f"Residual {unit}")
    if len(cells) <= CELLS_NAMED * models.ngroups:
        bars = (Series(str(model), _labels(rows), rows["residual"]) for model, rows in models)
        return bar(*bars, x=Axis(), y=y)
    points = (
        Series(str(model), rows["predicted"], rows["residual"], labels=_labels(rows))
        for model, rows in models
    )
    figure = scatter(*points, x=Axis(f"Predicted {unit}"), y=y)
    figure["layout"]["yaxis"]["zeroline"] = True
    return figure


def _labels(cells: pd.DataFrame) -> list[str]:
    return [
        f"{condition}: {outcome}".removesuffix(": ") + f" | {given}" * bool(given)
        for condition, outcome, given in cells[["condition", "outcome", "given"]].to_numpy()
    ]


def _ranking(comparison: Comparison, table: pd.DataFrame) -> Section:
    study = comparison.study
    counted = {"paper": "the parameters by the paper's rules", "fitted": "the values fitted"}
    other = "fitted" if study.count == "paper" else "paper"
    criteria = {
        "model": "Model",
        "parameters": "Parameters:d",
        "fitted": "Fitted:d",
        "aic": "AIC:,.1f",
        "bic": "BIC:,.1f",
        "delta_bic": "ΔBIC:,.1f",
        "delta_bic_error": "± Monte Carlo:.2f",
        "evidence": "Evidence against",
        f"bic_{other}": f"BIC, k = {'fitted' if other == 'fitted' else 'parameters'}:,.1f",
    }
    fit = {"model": "Model", "r": "r:.3f", "r2": "r²:.3f", "mad": "MAD:.4f", "rmse": "RMSE:.4f"}
    if "r2_time" in table:
        fit |= {
            "r2_time": "r² of times:.3f",
            "mad_time": "MAD (s):.4f",
            "rmse_time": "RMSE (s):.4f",
        }
    if study.data.groups:
        fit["g2"] = "G²:,.1f"
    return Section(
        "Comparison",
        f"AIC = 2k − 2 ln L and BIC = k ln n − 2 ln L, where k is {counted[study.count]} and "
        f"n = {study.data.size:,} counts each person and each mean time once. "
        "Lower is better. The grades of evidence are Raftery's.",
        [*_table(table, **criteria), *_table(table, **fit, log_likelihood="ln L:,.1f")],
    )


def _fit(comparison: Comparison) -> Section:
    cells, charts = tables.cells_table(comparison), []
    for _, rows in cells.groupby("measure", sort=False):
        charts += [
            Chart(observed_against_predicted(rows), "A perfect model lies on the dotted line."),
            Chart(residuals(rows), "Observed less predicted, in each cell."),
        ]
    by_model = [rows for _, rows in cells.groupby("model", sort=False)]
    shown = {f"model {at}": rows["predicted"].to_numpy() for at, rows in enumerate(by_model)}
    titles = {key: f"{name}:.3f" for key, name in zip(shown, comparison.standings, strict=True)}
    labels = zip(_labels(by_model[0]), by_model[0]["measure"], strict=True)
    wide = by_model[0].assign(cell=[cell + " (s)" * (of == "time") for cell, of in labels], **shown)
    interval = {"low": "95% from:.3f", "high": "to:.3f"} if comparison.study.data.groups else {}
    return Section(
        "Observed and predicted",
        "Predictions come from fresh runs, which played no part in the fit.",
        [*charts, *_table(wide, cell="Cell", observed="Observed:.3f", **interval, **titles)],
    )


def _nested(comparison: Comparison) -> Section:
    table = tables.nested_table(comparison)
    return Section(
        "Nested models",
        "Whether a model fits better than its variant by more than its extra fitted values "
        "explain. Taking something out puts a value on its bound, so p errs on the high side.",
        _table(
            table.assign(residual_df=table["residual_df"].where(table["f"].notna())),
            reduced="Variant",
            full="Of",
            df="df:d",
            f="F:,.2f",
            residual_df="Residual df:.0f",
            f_p="p of F:.2g",
            chi_squared="χ²:,.1f",
            chi_squared_p="p of χ²:.2g",
            **({"note": "Note"} if any(table["note"]) else {}),
        ),
    )


def _recovery(comparison: Comparison) -> Section:
    recovery: Mapping[str, Mapping[str, float]] = comparison.recovery
    columns = [Column("Data simulated from"), *(Column(name, ".0%") for name in recovery)]
    rows: list[list[Cell]] = [[source, *shares.values()] for source, shares in recovery.items()]
    return Section(
        "Model recovery",
        f"{comparison.study.recovery} data sets the size of the study's were simulated from each "
        "fitted model, and every model was fitted to each. A row shows which had the lowest BIC.",
        [Table(columns, rows)] if rows else [],
    )


def _table(frame: pd.DataFrame, /, **titles: str) -> list[Table]:
    """Each title is "Title" for text and "Title:format" for numbers. An empty frame gives none."""
    parts = (title.rsplit(":", 1) for title in titles.values())
    columns = [Column(title, "".join(spec)) for title, *spec in parts]
    rows = frame[list(titles)].astype(object).to_numpy().tolist()
    return [Table(columns, rows)] if rows else []
