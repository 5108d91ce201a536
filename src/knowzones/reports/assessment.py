"""The report of `assess`: the zones as a whole, the class by skill, and each student."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.assessment import Assessment, Settings
from knowzones.engine.zones.claims import MEANINGS
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.network.model import Model
from knowzones.engine.zones.overview import Overview
from knowzones.engine.zones.reteaching import Reteaching, in_words
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Zone
from knowzones.reports import charts
from knowzones.reports.assets import design_tokens
from knowzones.reports.page import Chart, Column, Note, Report, Section, Stack, Swatch, Table

SWATCHES = {zone: Swatch(zone.words, f"zone-{zone.name.lower()}") for zone in MEANINGS}
GAPS_NAMED = 3
TOPICS_NAMED = 5
STUDENTS_NAMED = 8


def assessment_report(
    assessment: Assessment,
    overview: Overview,
    settings: Settings,
    files: Sequence[str],
    notices: Sequence[str],
) -> Report:
    evidence = assessment.evidence
    sizes = {
        "Students": len(evidence.students),
        "Questions": len(evidence.questions),
        "Skills": len(assessment.graph),
        "Prerequisite links": len(evidence.links),
    }
    shares = overview.zone_counts / overview.zone_counts.sum()
    reteaching = Reteaching(assessment.graph, assessment.zones)
    return Report(
        title="What the class knows",
        subtitle=f"From {', '.join(files)}",
        figures={label: f"{size:,}" for label, size in sizes.items()}
        | {"Verified or derived": f"{shares[Zone.VKS] + shares[Zone.DKS]:.0%}"},
        sections=[
            *([_notes(notices)] if notices else []),
            *([_cautions(notes)] if (notes := assessment.notes) else []),
            _reteach(assessment, reteaching),
            _skills(assessment, overview),
            _zones(overview),
            _students(assessment, overview, reteaching),
            *([_questions(evidence, assessment.model)] if assessment.model else []),
            _method(settings),
        ],
    )


def _notes(notices: Sequence[str]) -> Section:
    lead = "What was assumed or left out in reading them."
    return Section("Notes on the files", lead, [Note(notice) for notice in notices])


def _cautions(notes: Sequence[str]) -> Section:
    lead = "Zones follow fixed rules, and are not affected."
    return Section("How far to trust the probabilities", lead, [Note(n, True) for n in notes])


def _reteach(assessment: Assessment, reteaching: Reteaching) -> Section:
    if not reteaching.topics:
        return Section("What to reteach", "No answer so far points to a gap.")

    def named(students: NDArray[np.intp]) -> str:
        rest = len(students) - STUDENTS_NAMED
        names = ", ".join(assessment.evidence.students[n] for n in students[:STUDENTS_NAMED])
        return names + (f" and {rest:,} more" if rest > 0 else "")

    rows = [
        (
            str(topic.skill),
            len(topic.students),
            in_words(reteaching.held_back(topic)) or None,
            in_words(reteaching.suspects(topic)) or None,
            named(topic.students),
        )
        for topic in reteaching.topics[:TOPICS_NAMED]
    ]
    titles = ("Holds back", "Check first", "Who")
    return Section(
        "What to reteach",
        "Each student's gaps are traced back along the links to where they start. The skills "
        "that account for the most come first. A number after a skill counts students.",
        [Table([Column("Skill"), Column("Students", ",d"), *map(Column, titles)], rows)],
    )


def _skills(assessment: Assessment, overview: Overview) -> Section:
    counts = overview.skill_counts
    shares = counts / len(assessment.evidence.students)
    # With a column for all eight, the last would not fit the page. The bar still has them all.
    shown = [zone for zone in _occupied(overview) if zone not in (Zone.NONE, Zone.MIXED)]
    rows = [
        (
            assessment.graph.skills[skill].concept,
            LEVEL_NAMES[assessment.graph.skills[skill].level],
            _stack(counts[skill]),
            *shares[skill, shown].tolist(),
            overview.skill_means[skill],
        )
        for skill in _most_missed(overview)
    ]
    columns = [
        Column("Concept"),
        Column("Level"),
        Column("Students by zone"),
        *(Column(zone.words, ".0%") for zone in shown),
        Column("Mean probability", ".2f"),
    ]
    return Section(
        "The class by skill",
        "The share of the class in each zone. Skills with the most verified gaps come first.",
        [Table(columns, rows, [SWATCHES[zone] for zone in _occupied(overview)])],
    )


def _zones(overview: Overview) -> Section:
    counts, means = overview.zone_counts, overview.zone_means
    table = Table(
        [
            Column("Zone"),
            Column("Code"),
            Column("Meaning"),
            Column("Cases", ",d"),
            Column("Share", ".0%"),
            Column("Mean probability", ".2f"),
        ],
        [
            (SWATCHES[z], z.name, meaning, counts[z], counts[z] / counts.sum(), means[z])
            for z, meaning in MEANINGS.items()
        ],
    )
    shown = _occupied(overview)
    low, middle, high = np.nanquantile(
        overview.student_zone_means[:, shown], (0.1, 0.5, 0.9), axis=0
    )
    figure = charts.bar(
        charts.Series(
            "Median student",
            [zone.words for zone in shown],
            middle,
            interval=(low, high),
            colour=[design_tokens()[SWATCHES[zone].style] for zone in shown],
        ),
        x=charts.Axis(),
        y=charts.Axis("Mean probability of knowing", (0, 1.02), ".2f"),
    )
    caption = (
        "Each student's mean probability in each zone. The bar is the median student's; "
        "the line spans the middle 80% of the students who have a skill in that zone."
    )
    return Section(
        "Zones and probabilities",
        "A case is one student on one skill. Its zone follows from rules; its probability says "
        "how likely the student is to know the skill.",
        [table, Chart(figure, caption)],
    )


def _students(assessment: Assessment, overview: Overview, reteaching: Reteaching) -> Section:
    skills = assessment.graph.skills
    one_level = len({skill.level for skill in skills}) == 1
    names = [skill.concept if one_level else str(skill) for skill in skills]
    shown = [zone for zone in _occupied(overview) if zone in (Zone.VKS, Zone.DKS, Zone.PKS)]

    def gaps(row: int) -> str | None:
        order = np.array(reteaching.study_order(row, assessment.probabilities[row]), np.intp)
        found = order[assessment.zones[row, order] == Zone.VNS.value]
        rest = f" and {len(found) - GAPS_NAMED:,} more" if len(found) > GAPS_NAMED else ""
        return ", ".join(names[skill] for skill in found[:GAPS_NAMED]) + rest or None

    rows = [
        (student, _stack(counts), *counts[shown].tolist(), counts[Zone.VNS], mean, gaps(row))
        for student, counts, mean, row in zip(
            assessment.evidence.students,
            overview.student_counts,
            overview.student_means.tolist(),
            range(len(assessment.zones)),
            strict=True,
        )
    ]
    columns = [
        Column("Student"),
        Column("Skills by zone"),
        *(Column(zone.words, ",d") for zone in (*shown, Zone.VNS)),
        Column("Mean probability", ".2f"),
        Column("Gaps to work on"),
    ]
    return Section(
        "Each student",
        "The number of each student's skills in a zone, and their verified gaps in the order to "
        "study them. Every skill's reason is in zones.csv.",
        [Table(columns, rows, [SWATCHES[zone] for zone in _occupied(overview)])],
    )


def _questions(evidence: Evidence, model: Model) -> Section:
    several = len(evidence.exams) > 1
    rows = [
        (
            f"{question.name} of {evidence.exams[question.exam]}" if several else question.name,
            ", ".join(map(str, question.skills)),
            marks,
            *((guess, slip) if marks else (None, None)),
        )
        for question, marks, guess, slip in zip(
            evidence.questions,
            model.marks.tolist(),
            model.guess,
            model.slip,
            strict=True,
        )
    ]
    columns = [
        Column("Question"),
        Column("Skills"),
        Column("Marks", ",d"),
        Column("Guess", ".0%"),
        Column("Slip", ".0%"),
    ]
    return Section(
        "Each question",
        "Guess is the chance of a right answer from a student who lacks one of the question's "
        "skills or more. Slip is the chance of a wrong answer from one who has them all. The lower "
        "both are, the more an answer tells.",
        [Table(columns, rows)],
    )


def _method(settings: Settings) -> Section:
    if settings.method == "network":
        return Section(
            "How this was computed",
            "Probabilities are by the network method: one Bayesian network over all the skills "
            "and links, with each skill's and question's chances learnt from this class. Partial "
            "marks count in part, and a blank is no evidence, never a zero.",
        )
    prior = "the share of right answers" if settings.prior == "rate" else f"{settings.prior:g}"
    error = "the method's own error rates"
    if settings.error is not None:
        error = f"an error rate of {settings.error:g}"
    return Section(
        "How this was computed",
        "Probabilities are by the published method: Bayes' rule on each skill alone "
        f"(Aboalela and Khan), with {prior} as the prior and {error}. "
        "A blank is no evidence, never a zero.",
    )


def _occupied(overview: Overview) -> list[Zone]:
    return [zone for zone in MEANINGS if overview.zone_counts[zone]]


def _most_missed(overview: Overview) -> NDArray[np.intp]:
    return np.lexsort((overview.skill_means, -overview.skill_counts[:, Zone.VNS]))


def _stack(counts: NDArray[np.int64]) -> Stack:
    plain = counts.tolist()
    return Stack([(swatch, plain[zone]) for zone, swatch in SWATCHES.items()])
