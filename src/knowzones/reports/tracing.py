"""The reports of `trace` and `search`, and the tables and figures that they are made of."""

from collections.abc import Sequence

from knowzones.engine.statistics.precision import Z_95, wilson_interval
from knowzones.engine.tracing.models import MODELS
from knowzones.engine.tracing.results import Findings, Row, Traced
from knowzones.reports import charts
from knowzones.reports.charts import Axis, Figure, Series
from knowzones.reports.page import Chart, Column, Note, Report, Section, Table
from knowzones.reports.tracing_tables import scores_of

SKILLS_DRAWN = 4
ROWS_SHOWN = 2_000
SCORES = {
    "accuracy": Column("Accuracy", ".1%", best=max),
    "accuracy_right": Column("On right", ".1%", best=max),
    "accuracy_wrong": Column("On wrong", ".1%", best=max),
    "majority": Column("Majority", ".1%"),
    "auc": Column("AUC", ".3f", best=max),
    "log_loss": Column("Log-loss", ".4f", best=min),
    "rmse": Column("RMSE", ".4f", best=min),
    "baseline_rmse": Column("RMSE of the mean", ".4f"),
}
CRITERIA = {"validation": "validation", "bic": "BIC", "aic": "AIC"}
HOLDOUTS = {
    "sequence": "sequences drawn at random",
    "student": "students drawn at random",
    "paper": "each student's second, fourth, … most practised skills",
}


def trace_report(traced: Traced, files: Sequence[str], notices: Sequence[str] = ()) -> Report:
    """`notices` are those of reading the files."""
    return Report(
        title=MODELS[traced.model].title,
        subtitle=f"{traced.description}. From {', '.join(files)}",
        figures={
            "Observations": f"{traced.observations:,}",
            "Free values": f"{traced.size:,}",
            "Log-likelihood": f"{traced.log_likelihood:,.1f}",
            "AIC": f"{traced.aic:,.0f}",
            "BIC": f"{traced.bic:,.0f}",
        },
        sections=[
            *_notes([*notices, *traced.notices]),
            *([_test(traced.model, traced.test, "The test log")] if traced.test else []),
            _curves(traced),
            _values(traced),
        ],
    )


def search_report(findings: Findings, files: Sequence[str], notices: Sequence[str] = ()) -> Report:
    settings, best = findings.settings, findings.best
    stopped = (
        [] if findings.finished else ["The search was stopped early. This is its best so far."]
    )
    headline = "rmse" if MODELS[best.model].predicts_latency else "auc"
    figure = findings.test[headline]
    source = "The test log" if findings.has_test_log else HOLDOUTS[settings.holdout].capitalize()
    return Report(
        title=f"Split search: {MODELS[best.model].title}",
        subtitle=f"Best: {best.description}. From {', '.join(files)}",
        figures={
            "Candidates": f"{len(findings.table):,}",
            "Chosen by": CRITERIA[settings.criterion],
            "Free values of the best": f"{best.size:,}",
            f"Its test {SCORES[headline].title}": "–" if figure is None else f"{figure:.3f}",
        },
        sections=[
            *_notes([*stopped, *notices, *findings.notices, *best.notices]),
            _candidates(findings),
            _test(best.model, findings.test, source),
            _curves(best),
            _values(best),
        ],
    )


def paper_table(table: Sequence[Row], model: str, strategy: str = "uniform") -> Table:
    """Size, fit and test scores of ranked candidates: by size for `uniform`, else best first."""
    fit = {
        "description": Column("Parameterization"),
        "rank": Column("Rank", "d"),
        "size": Column("Size", ",d"),
        "log_likelihood": Column("Log-likelihood", ",.0f", best=max),
        "aic": Column("AIC", ",.0f", best=min),
        "bic": Column("BIC", ",.0f", best=min),
        "validation": Column("Validation", ".4f", best=min),
    }
    columns = fit | {name: SCORES[name] for name in scores_of(model)}
    rows = sorted(table, key=lambda row: row["size" if strategy == "uniform" else "rank"])
    cells = [[row[name] for name in columns] for row in rows[:ROWS_SHOWN]]
    return Table(list(columns.values()), cells)


def fit_against_size(table: Sequence[Row], model: str, criterion: str) -> Figure:
    """Of ranked candidates, by the measure that chose among them."""
    loss = "RMSE, seconds" if MODELS[model].predicts_latency else "log-loss"
    title = f"Validation {loss}" if criterion == "validation" else CRITERIA[criterion]

    def points(name: str, rows: Sequence[Row]) -> Series:
        sizes, fits = ([row[key] for row in rows] for key in ("size", criterion))
        return Series(name, sizes, fits, labels=[row["description"] for row in rows])

    series = points("Candidates", table[1:ROWS_SHOWN]), points("Best", table[:1])
    figure = charts.scatter(*series, x=Axis("Free values"), y=Axis(title))
    figure["layout"]["xaxis"] |= {"type": "log", "dtick": "D2", "tickformat": ",d"}
    figure["data"][0]["marker"]["opacity"] = 0.55
    figure["data"][1]["marker"] |= {"size": 13, "symbol": "diamond"}
    return figure


def curve_skills(traced: Traced) -> list[str]:
    """The skills that have a learning curve, the most practised first."""
    return list(dict.fromkeys(row["skill"] for row in traced.curves if row["skill"] is not None))


def learning_curve(traced: Traced, skill: str | None = None) -> Figure:
    """The data, with 95% intervals, beside the model. Without `skill`, over all skills."""
    rows = [row for row in traced.curves if row["skill"] == skill]
    latency = MODELS[traced.model].predicts_latency
    x, observed = ([row[key] for row in rows] for key in ("opportunity", "observed"))
    ends = [_interval(row, latency) for row in rows]
    interval = [low for low, _ in ends], [high for _, high in ends]
    labels = [f"{row['rows']:,} observed" for row in rows]
    figure = charts.line(
        Series("Observed", x, observed, interval, labels),
        Series("Predicted", x, [row["predicted"] for row in rows], dashed=True),
        x=Axis("Encounter with the skill", format="d"),
        y=Axis("Mean latency, seconds") if latency else Axis("Right answers", format=".0%"),
    )
    if len(x) < 10:  # Plotly would put ticks between whole numbers.
        figure["layout"]["xaxis"]["dtick"] = 1
    return figure


def values_table(parameters: Sequence[Row]) -> Table:
    columns = {
        "parameter": Column("Parameter"),
        "split": Column("Split"),
        "group": Column("Group"),
        "value": Column("Most likely", ".3f"),
        "shrunk": Column("Used to predict", ".3f"),
        "rows": Column("Rows", ",d"),
        "status": Column("Status"),
    }
    rows = parameters
    if len(rows) > ROWS_SHOWN:  # Those with most rows, in their own order.
        kept = sorted(range(len(rows)), key=lambda at: -rows[at]["rows"])[:ROWS_SHOWN]
        rows = [rows[at] for at in sorted(kept)]
    return Table(list(columns.values()), [[row[name] for name in columns] for row in rows])


def _interval(point: Row, latency: bool) -> tuple[float, float]:
    """Wilson's for answers: their standard error is 0 where a few students were all right."""
    mean, reach = point["observed"], Z_95 * point["error"]
    if latency:
        return max(mean - reach, 0), mean + reach
    return wilson_interval(mean * point["rows"], point["rows"])


def _notes(notices: Sequence[str]) -> list[Section]:
    notes = [Note(notice) for notice in notices]
    return [Section("Notes", "What was assumed, left out or found.", notes)] if notes else []


def _candidates(findings: Findings) -> Section:
    settings, counts = findings.settings, findings.observations
    loss = "RMSE" if MODELS[settings.model].predicts_latency else "log-loss"
    lead = (
        f"Size, log-likelihood, AIC and BIC are of the {counts['training']:,} training rows. "
        f"Validation is the {loss} on {counts['validation']:,} of them, predicted from the "
        f"others. The scores after it are on {counts['test']:,} test rows, which chose nothing. "
        "Each column's best value is underlined."
    )
    if settings.criterion == "validation":
        lead += " A finer split ranks higher only if it gains more in validation than chance would."
    if len(findings.table) > ROWS_SHOWN:
        lead += f" These are the best {ROWS_SHOWN:,}; search.csv has all."
    figure = fit_against_size(findings.table, settings.model, settings.criterion)
    table = paper_table(findings.table, settings.model, settings.strategy)
    return Section("Candidates", lead, [Chart(figure, "Fit against size. Lower is better."), table])


def _test(model: str, scores: Row, source: str) -> Section:
    names = scores_of(model)
    table = Table([SCORES[name] for name in names], [[scores[name] for name in names]])
    lead = f"{source}: {scores['rows']:,} rows, each predicted from that student's earlier rows."
    return Section("Predictions on unseen data", lead, [table])


def _curves(traced: Traced) -> Section:
    lead = (
        "The mean at each encounter, with its 95% interval, beside the mean prediction. Students "
        "who stop early are missing from later points, of both lines alike."
    )
    skills = curve_skills(traced)
    drawn = skills[:SKILLS_DRAWN] if len(skills) > 1 else []
    figures = [Chart(learning_curve(traced, skill), f"The skill {skill}") for skill in drawn]
    return Section("Learning curves", lead, [Chart(learning_curve(traced), "All skills"), *figures])


def _values(traced: Traced) -> Section:
    lead = (
        "Fitted to the whole log. The most likely values give the log-likelihood. Predictions use "
        "values that shrink toward the pooled one, the more so the fewer rows a group has."
    )
    if len(traced.parameters) > ROWS_SHOWN:
        lead += f" These are the {ROWS_SHOWN:,} with most rows; parameters.csv has all."
    return Section("Fitted values", lead, [values_table(traced.parameters)])
