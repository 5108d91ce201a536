"""The report of `simulate`: the outcomes, one run's trace, and the settings behind them."""

from collections.abc import Mapping, Sequence
from typing import Any

from knowzones.engine.actr.model import Model, default_settings, label
from knowzones.engine.actr.parameters import SWITCHES
from knowzones.engine.actr.tally import Event
from knowzones.reports import charts
from knowzones.reports.page import Chart, Column, Note, Report, Section, Table

OUTCOMES_DRAWN = 20
EVENTS_SHOWN = 1_000


def simulation_report(
    model: Model, summary: Mapping[str, Any], traced: int, events: Sequence[Event]
) -> Report:
    notes = [Note(notice, warning=bool(summary["capped"])) for notice in summary["notices"]]
    return Report(
        title=f"Simulated runs of {model.name}",
        subtitle=f"From {model.file}, under the rules of ACT-R {model.version}",
        figures={
            "Runs": f"{summary['runs']:,}",
            "Runs that hit a limit": f"{summary['capped']:,}",
            "Productions": f"{len(model.productions):,}",
            "Chunks in memory": f"{sum(chunk.in_memory for chunk in model.chunks.values()):,}",
        },
        sections=[
            *(
                [Section("Notes", "Read these before relying on the figures.", notes)]
                if notes
                else []
            ),
            _outcomes(summary),
            _trace(traced, events),
            _settings(model, summary),
        ],
    )


def run_report(model: Model, events: Sequence[Event]) -> Report:
    """The trace of a single run."""
    subtitle = f"From {model.file}, under the rules of ACT-R {model.version}"
    return Report(f"A simulated run of {model.name}", subtitle, [_trace(1, events)])


def _outcomes(summary: Mapping[str, Any]) -> Section:
    rows = summary["outcomes"]
    drawn = {key: [row[key] for row in rows[:OUTCOMES_DRAWN]] for key in rows[0]}
    figure = charts.bar(
        charts.Series(
            "Share of runs",
            drawn["outcome"],
            drawn["proportion"],
            interval=(drawn["low"], drawn["high"]),
        ),
        x=charts.Axis(),
        y=charts.Axis("Share of runs", format=".0%"),
    )
    columns = [
        Column("Outcome"),
        Column("Runs", ",d"),
        *(Column(title, ".2%") for title in ("Share", "95% from", "95% to")),
        *(Column(title, ".3f") for title in ("Mean time (s)", "SD (s)")),
    ]
    which = (
        f"the {OUTCOMES_DRAWN} commonest outcomes" if len(rows) > OUTCOMES_DRAWN else "each outcome"
    )
    return Section(
        "Outcomes",
        f"The value of {' / '.join(summary['outcome'])} when a run ends, and the model's clock "
        "at that moment. nil means that the slot was empty.",
        [
            Table(columns, [tuple(row.values()) for row in rows]),
            Chart(figure, f"The share of runs with {which}, and its 95% interval (Wilson's)."),
        ],
    )


def _trace(run: int, events: Sequence[Event]) -> Section:
    rows = [(event.time, event.module, event.text) for event in events[:EVENTS_SHOWN]]
    cut = f" These are its first {EVENTS_SHOWN:,} events." * (len(events) > EVENTS_SHOWN)
    return Section(
        f"Trace of run {run:,}",
        f"Utilities and activations include their noise.{cut}",
        [Table([Column("Time (s)", ".3f"), Column("Module"), Column("Event")], rows)],
    )


def _settings(model: Model, summary: Mapping[str, Any]) -> Section:
    defaults = default_settings(model.version)
    rows = [("Seed", str(summary["seed"])), ("Starting goal", summary["goal"] or "none")]
    rows += [(f"Goal slot {slot}", value) for slot, value in summary["slots"].items()]
    rows += [("Switched off", name) for name in summary["off"]]
    rows += [
        (f":{name}", "t" if name in SWITCHES else label(value))
        for name, value in model.settings.items()
        if value != defaults[name]
    ]
    lead = "Global parameters that are not listed have their default values."
    return Section("Settings", lead, [Table([Column("Setting"), Column("Value")], rows)])
