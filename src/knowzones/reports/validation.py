"""The matching study and the checks, as sections that a report and a page both show."""

from collections.abc import Sequence

import numpy as np

from knowzones.engine.zones.validation.checks import Checks
from knowzones.engine.zones.validation.matching import KINDS, Comparison, Matching
from knowzones.engine.zones.validation.papers import FEWEST
from knowzones.engine.zones.validation.telling import NextQuestion, NextSkill
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Skill, Zone
from knowzones.reports import charts
from knowzones.reports.assets import design_tokens
from knowzones.reports.page import Chart, Column, Note, Section, Swatch, Table

FEW_ANSWERS = 200
FEWEST_IN_BAR = 10
SHARE = (0, 1.02)


def matching_sections(matching: Matching) -> list[Section]:
    title = "Do the zones match the answers?"
    if not matching.answers:
        return [Section(title, "There are no answers to hold out yet.")]
    lead = (
        "Zones were inferred from the open questions alone, and compared with the direct ones."
        if matching.direct
        else "Each question was held out in turn, and its answers compared with the zones that the "
        "other questions give."
    )
    if matching.share < 1:
        lead += f" This is for a random sample, {100 * matching.share:.2g}% of the answers."
    blocks: list[Table | Chart | Note] = [_verdict(matching)]
    if matching.answers < FEW_ANSWERS:
        words = f"With so few held-out answers ({matching.answers}), these shares are rough."
        blocks.append(Note(words, warning=True))
    if matching.matches:
        blocks += [_agreement_chart(matching), _matches(matching)]
    return [Section(title, lead, blocks), _calibration(matching)]


def _verdict(matching: Matching) -> Note:
    if matching.agreement is None or matching.baseline is None:
        return Note(
            "The other answers placed none of the held-out skills in a zone. Add links between "
            "concepts, or a second question on a skill, to give the study something to compare.",
            warning=True,
        )
    return Note(
        f"The zones expected a pass or a failure for {sum(matching.counts):,} of the "
        f"{matching.answers:,} held-out answers, and matched {matching.agreement:.0%} of those. "
        f"Always expecting the commoner outcome would match {matching.baseline:.0%}.",
        warning=matching.agreement <= matching.baseline,
    )


def _agreement_chart(matching: Matching) -> Chart:
    levels = sorted({match.level for match in matching.matches})
    shares = {m[:2]: m.agreement for m in matching.matches if sum(m[2:6]) >= FEWEST_IN_BAR}
    series = (
        charts.Series(
            kind,
            [LEVEL_NAMES[level] for level in levels],
            [shares.get((kind, level), np.nan) for level in levels],
            colour=design_tokens()[f"zone-{known.name.lower()}"],
        )
        for kind, (known, _) in KINDS.items()
    )
    figure = charts.bar(*series, x=charts.Axis(), y=charts.Axis("Matching", SHARE, ".0%"))
    return Chart(
        figure,
        f"The share that matched, where there are {FEWEST_IN_BAR} answers or more. Each kind "
        "includes its gaps. In the table, 1-0 is an expected pass that was failed.",
    )


def _matches(matching: Matching) -> Table:
    counts = (Column(pair, ",d") for pair in ("1-1", "0-0", "1-0", "0-1"))
    return Table(
        [Column("Zones"), Column("Level"), *counts, Column("Matching", ".0%")],
        [(match.kind, LEVEL_NAMES[match.level], *match[2:]) for match in matching.matches],
    )


def _calibration(matching: Matching) -> Section:
    expected, passed, answers = np.array(matching.bands).T
    points = charts.Series(
        "Held-out answers", expected, passed, labels=[f"{n:,.0f} answers" for n in answers]
    )
    figure = charts.scatter(
        points,
        x=charts.Axis("Expected to pass", SHARE, ".0%"),
        y=charts.Axis("Passed", (-0.03, 1.03), ".0%"),
        diagonal=(0, 1),
    )
    figure["data"][0]["marker"]["size"] = (6 + 16 * np.sqrt(answers / answers.max())).tolist()
    table = Table(
        [
            Column("Zone"),
            Column("Answers", ",d"),
            Column("Passed", ".0%"),
            Column("Expected", ".0%"),
        ],
        [(_swatch(each.zone), *each[1:]) for each in matching.zones],
    )
    caption = "A larger point holds more answers. On the dotted line the chances are exactly right."
    return Section(
        "Calibration",
        "Of the answers given a 70% chance, about 70% should pass. Here the chances miss by "
        f"{matching.calibration_error or 0:.1%} on average, some of which is sampling noise.",
        [Chart(figure, caption), table],
    )


def comparison_section(comparisons: Sequence[Comparison]) -> Section:
    """One student's inferred, direct and combined probabilities."""
    title = "Inferred, direct and combined"
    if not comparisons:
        return Section(title, "This student has no held-out answer to compare.")
    chart = Chart(comparison_figure(comparisons), "Three probabilities for each held-out skill.")
    chances = (Column(name, ".2f") for name in ("Inferred", "Direct", "Combined"))
    table = Table(
        [Column("Skill"), Column("Inferred zone"), Column("Held out"), *chances],
        [(str(Skill(*c[:2])), _swatch(c.zone), *c[3:]) for c in comparisons],
    )
    return Section(
        title,
        "The probability of knowing each skill: inferred from the other answers, from the held-out "
        "answer alone, and from both. Where the first two disagree, ask again.",
        [chart, table],
    )


def comparison_figure(comparisons: Sequence[Comparison]) -> charts.Figure:
    names = [str(Skill(*each[:2])) for each in comparisons]
    series = (
        charts.Series(name.title(), names, [getattr(each, name) for each in comparisons])
        for name in ("inferred", "direct", "combined")
    )
    figure = charts.bar(*series, x=charts.Axis(), y=charts.Axis("Probability", SHARE, ".1f"))
    # Laid on its side, so that any number of long names can be read.
    for trace in figure["data"]:
        trace.update(x=trace["y"], y=trace["x"], orientation="h")
    layout = figure["layout"]
    layout.update(xaxis=layout["yaxis"], yaxis=layout["xaxis"] | {"autorange": "reversed"})
    layout["yaxis"]["tickfont"] = {"size": 11}
    layout["height"] = 130 + 44 * len(names)
    layout["legend"] |= {"x": 1, "xanchor": "right"}
    return figure


def checks_lead(checks: Checks) -> str:
    mapped = sum(bool(check.rival) for check in checks.questions)
    lead = (
        f"The answers could test {len(checks.links):,} of {checks.all_links:,} links. Of "
        f"{checks.all_questions:,} questions, {len(checks.questions):,} could be tested against "
        f"their exam and {mapped:,} against their map. A test needs {FEWEST} students. Within one "
        "exam, a link needs a question on each end, and a map a second question on the same skills."
    )
    if checks.students < checks.class_size:
        lead += (
            f" This is for a random sample of {checks.students:,} of the "
            f"{checks.class_size:,} students."
        )
    return lead


def checks_verdict(checks: Checks) -> str:
    """What to say when nothing was found."""
    if not (checks.links or checks.questions):
        return "Nothing could be tested: there are too few answers, or they are too much alike."
    return (
        "The answers contradict none of the links and questions that could be tested. A small "
        "class shows only gross faults, so this is not proof that they are right."
    )


def checks_section(checks: Checks) -> Section:
    notes = [
        Note(f"{c.prerequisite} → {Skill(c.concept, c.level)}. {c.advice}", warning=True)
        for c in checks.doubted_links
    ]
    notes += [Note(f"{c.question}. {c.advice}", warning=True) for c in checks.doubted_questions]
    blocks = notes or [Note(checks_verdict(checks))]
    return Section("Checks of the links and the map", checks_lead(checks), blocks)


def next_section(rows: Sequence[tuple[str, NextQuestion, NextSkill]]) -> Section:
    columns = [
        *(Column("Student"), Column("Question"), Column("Bits", ".2f")),
        *(Column("Skill"), Column("Probability", ".2f")),
    ]
    cells = [
        (student, question.question, question.bits, str(skill.skill), skill.probability)
        for student, question, skill in rows
    ]
    return Section(
        "What to ask next",
        "For each student, the question (or one like it) and the skill on which another answer "
        "would tell most. One bit settles an even doubt.",
        [Table(columns, cells)],
    )


def _swatch(zone: str) -> Swatch:
    return Swatch(Zone[zone].words, f"zone-{zone.lower()}")
