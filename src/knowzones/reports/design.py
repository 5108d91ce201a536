"""An exam's footprint and the questions chosen for it, as sections of a report or a page."""

from collections.abc import Sequence

from knowzones.engine.zones.validation.footprint import REACHED, Choice, Reach
from knowzones.engine.zones.vocabulary import LEVEL_NAMES
from knowzones.reports import charts
from knowzones.reports.assets import design_tokens
from knowzones.reports.page import Chart, Column, Section, Table

KINDS = ("Verified", "Derived", "Potential")


def footprint_totals(footprint: Sequence[Reach]) -> dict[str, int]:
    labels = (*KINDS, "Footprint", "Skills in the course")
    return {label: sum(each[at] for each in footprint) for at, label in enumerate(labels, 1)}


def footprint_section(footprint: Sequence[Reach]) -> Section:
    totals, levels = footprint_totals(footprint), [LEVEL_NAMES[each.level] for each in footprint]
    series = (
        charts.Series(
            kind,
            levels,
            [getattr(each, kind.lower()) for each in footprint],
            colour=design_tokens()[f"zone-{zone.name.lower()}"],
        )
        for kind, zone in zip(KINDS, REACHED, strict=True)
    )
    figure = charts.bar(*series, x=charts.Axis(), y=charts.Axis("Skills"))
    rows = [(level, *each[1:]) for level, each in zip(levels, footprint, strict=True)]
    table = Table([Column("Level"), *(Column(label, ",d") for label in totals)], rows)
    caption = (
        "Verified skills are asked about, derived ones follow from the links, and potential ones "
        "the student would be ready to learn."
    )
    return Section(
        "Footprint",
        f"A student who got every question right would be placed on {totals['Footprint']:,} of the "
        f"course's {totals['Skills in the course']:,} skills, {totals['Verified']:,} of them "
        "tested directly.",
        [Chart(figure, caption), table],
    )


def choices_section(choices: Sequence[Choice]) -> Section:
    counts = range(len(choices) + 1)
    reached = charts.Series(
        "Footprint",
        counts,
        [0, *(choice.footprint for choice in choices)],
        labels=["", *(choice.question for choice in choices)],
    )
    figure = charts.line(reached, x=charts.Axis("Questions"), y=charts.Axis("Footprint"))
    figure["layout"]["xaxis"]["dtick"] = len(choices) // 10 + 1
    columns = [
        Column("Question"),
        Column("Skills"),
        Column("Adds", ",d"),
        Column("Footprint", ",d"),
    ]
    return Section(
        "The chosen questions",
        "In order of the skills that each adds to those before it.",
        [
            Table(columns, [choice[1:] for choice in choices]),
            Chart(figure, "Where the line flattens, further questions reach nothing new."),
        ],
    )
