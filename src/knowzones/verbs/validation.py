"""The validation of an assessment, as tables."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import pandas as pd

from knowzones.engine.zones.assessment import Assessment, Settings
from knowzones.engine.zones.sampling import assessed
from knowzones.engine.zones.validation.checks import Checks
from knowzones.engine.zones.validation.footprint import Bank, Reach
from knowzones.engine.zones.validation.link_checks import LinkCheck
from knowzones.engine.zones.validation.matching import (
    QUICK,
    Band,
    Comparison,
    Match,
    Matching,
    Study,
    ZoneOutcome,
)
from knowzones.engine.zones.validation.question_checks import QuestionCheck
from knowzones.engine.zones.validation.telling import NextQuestion, NextSkill, Telling
from knowzones.errors import InputError
from knowzones.reports import design, validation
from knowzones.reports.charts import Figure
from knowzones.reports.page import Section

Next = tuple[str, NextQuestion, NextSkill]  # For one student.


class Validation:
    """Whether an assessment can be trusted, and what to ask next. Tables are built on first use.

    `effort` bounds the matching study, which samples the answers of a larger class.
    """

    def __init__(self, assessment: Assessment, settings: Settings, effort: int = QUICK) -> None:
        self._assessment, self._settings, self._effort = assessment, settings, effort

    @property
    def matching(self) -> pd.DataFrame:
        """The counts of 1-1, 0-0, 1-0 and 0-1 (inferred, answered) by kind of zone and level."""
        return matching_tables(self._matching)["matching"]

    @property
    def matching_by_zone(self) -> pd.DataFrame:
        """For each zone, the held-out answers, the share passed and the share expected to."""
        return matching_tables(self._matching)["matching-by-zone"]

    @property
    def calibration(self) -> pd.DataFrame:
        """Held-out answers in ten bands of their expected chance, with the share passed."""
        return matching_tables(self._matching)["calibration"]

    @property
    def link_checks(self) -> pd.DataFrame:
        """Each link that could be tested, and whether the class contradicts it."""
        return check_tables(self._checks)["link-checks"]

    @property
    def question_checks(self) -> pd.DataFrame:
        """Each question that could be tested, with any finding."""
        return check_tables(self._checks)["question-checks"]

    @property
    def footprint(self) -> pd.DataFrame:
        """For each level, the skills on which a perfect student would be placed."""
        return table_of(self._footprint, Reach)

    @property
    def next_questions(self) -> pd.DataFrame:
        """For each student with evidence, the most telling question and skill."""
        return next_table(self._next)

    def comparison(self, student: str) -> pd.DataFrame:
        """The student's inferred, direct and combined probability for each held-out skill."""
        return table_of(self._comparisons(student), Comparison)

    def comparison_chart(self, student: str) -> Figure:
        """The same as a figure, for `plotly.io.show`."""
        return validation.comparison_figure(self._comparisons(student))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table of the class, by the name of its file."""
        tables = matching_tables(self._matching) | check_tables(self._checks)
        tables["footprint"] = self.footprint
        return tables | ({"next-questions": self.next_questions} if self._assessment.model else {})

    @property
    def summary(self) -> dict[str, Any]:
        matching, checks = self._matching, self._checks
        return {
            "held_out": "direct questions" if matching.direct else "each question in turn",
            "share_held_out": matching.share,
            "answers": matching.answers,
            "agreement": matching.agreement,
            "baseline": matching.baseline,
            "calibration_error": matching.calibration_error,
            "students_checked": checks.students,
            "links_contradicted": len(checks.doubted_links),
            "questions_doubted": len(checks.doubted_questions),
        }

    def sections(self) -> list[Section]:
        return [
            *validation.matching_sections(self._matching),
            validation.checks_section(self._checks),
            design.footprint_section(self._footprint),
            *([validation.next_section(self._next)] if self._assessment.model else []),
        ]

    @cached_property
    def _matching(self) -> Matching:
        return Study(self._assessment, self._settings, effort=self._effort).matching()

    @cached_property
    def _checks(self) -> Checks:
        return Checks.of(self._assessment.evidence, self._assessment.graph)

    @cached_property
    def _footprint(self) -> list[Reach]:
        evidence = self._assessment.evidence
        return Bank(evidence).footprint(range(len(evidence.questions)))

    @cached_property
    def _next(self) -> list[Next]:
        evidence = self._assessment.evidence
        rows = assessed(evidence)
        telling = Telling(self._assessment, rows)
        return [
            (evidence.students[row], telling.questions(at, 1)[0], telling.skills(at, 1)[0])
            for at, row in enumerate(rows)
        ]

    def _comparisons(self, student: str) -> list[Comparison]:
        students = self._assessment.evidence.students
        if student not in students:
            raise InputError(f"there is no student {student!r}")
        row = students.index(student)
        return Study(self._assessment, self._settings, student=row).comparisons(row)


def table_of(rows: Iterable[tuple[Any, ...]], kind: Any) -> pd.DataFrame:
    """`kind` is the rows' named tuple, which gives even an empty table its columns."""
    table = pd.DataFrame(list(rows), columns=kind._fields)
    return table.drop(columns="position", errors="ignore")


def matching_tables(matching: Matching) -> dict[str, pd.DataFrame]:
    return {
        "matching": table_of(matching.matches, Match),
        "matching-by-zone": table_of(matching.zones, ZoneOutcome),
        "calibration": table_of(matching.bands, Band),
    }


def check_tables(checks: Checks) -> dict[str, pd.DataFrame]:
    return {
        "link-checks": table_of(checks.links, LinkCheck),
        "question-checks": table_of(checks.questions, QuestionCheck),
    }


def next_table(rows: Iterable[Next]) -> pd.DataFrame:
    columns = "student question answered question_bits concept level probability skill_bits"
    cells = [(who, ask.question, ask.answered, ask.bits, *skill) for who, ask, skill in rows]
    return pd.DataFrame(cells, columns=columns.split())
