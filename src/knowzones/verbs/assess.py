"""From an exam's marks to each student's zones."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, part_of, silent
from knowzones.engine.zones.assessment import Assessment, Settings, infer
from knowzones.engine.zones.network.model import Model
from knowzones.engine.zones.overview import Overview
from knowzones.engine.zones.reasons import basis
from knowzones.engine.zones.vocabulary import Zone
from knowzones.errors import InputError
from knowzones.formats import Source, write_csv
from knowzones.formats.joining import read_evidence
from knowzones.formats.replies import ByFile, Replies
from knowzones.reports.assessment import assessment_report
from knowzones.verbs.folder import result_folder, write_summary
from knowzones.verbs.validation import Validation

Table = str | PathLike[str] | pd.DataFrame

DECIMALS = 6
ZONE_ORDER = [*(zone for zone in Zone if zone != Zone.NONE), Zone.NONE]


@dataclass(frozen=True, eq=False)
class AssessResult:
    """What `assess` found. Each table is built when it is first used."""

    assessment: Assessment = field(repr=False)
    settings: Settings
    files: tuple[str, ...]
    notices: tuple[str, ...]
    predict: bool = False  # Whether `write` includes predictions.csv.

    @cached_property
    def zones(self) -> pd.DataFrame:
        """One row for each student and skill: student, concept, level, zone, probability, basis."""
        students, skills = self.assessment.evidence.students, self.assessment.graph.skills
        concepts = pd.Categorical([skill.concept for skill in skills])
        levels = np.array([skill.level for skill in skills], np.int8)
        reasons = basis(self.assessment)
        probabilities = self.assessment.probabilities.astype(np.float64).ravel()
        columns = {
            "student": pd.Categorical(students).repeat(len(skills)),
            "concept": _coded(np.tile(concepts.codes, len(students)), list(concepts.categories)),
            "level": np.tile(levels, len(students)),
            "zone": _coded(self.assessment.zones, [zone.name for zone in Zone]),
            "probability": probabilities.round(DECIMALS, out=probabilities),
            "basis": _coded(reasons.codes, reasons.words),
        }
        return pd.DataFrame(columns, copy=False)

    @cached_property
    def by_skill(self) -> pd.DataFrame:
        """For each skill, the number of students in each zone and their mean probability."""
        table = pd.DataFrame(self.assessment.graph.skills, columns=["concept", "level"])
        for zone in ZONE_ORDER:
            table[zone.name] = self._overview.skill_counts[:, zone]
        return table.assign(probability=self._overview.skill_means.round(DECIMALS))

    @cached_property
    def by_student(self) -> pd.DataFrame:
        """For each student, the number of skills and the mean probability in each zone."""
        overview, means = self._overview, self._overview.student_zone_means.round(DECIMALS)
        return pd.DataFrame(
            {"student": self.assessment.evidence.students}
            | {zone.name: overview.student_counts[:, zone] for zone in ZONE_ORDER}
            | {"probability": overview.student_means.round(DECIMALS)}
            | {f"probability_{zone.name}": means[:, zone] for zone in ZONE_ORDER}
        )

    @cached_property
    def questions(self) -> pd.DataFrame:
        """Each question's learnt guess and slip, and the number of marks that they rest on."""
        model = self._model("guess and slip rates")
        rated = model.marks > 0
        rates = {"guess": model.guess, "slip": model.slip}
        return pd.DataFrame(
            self._question_columns(np.arange(len(model.marks)))
            | {"marks": model.marks}
            | {name: np.where(rated, rate.round(DECIMALS), np.nan) for name, rate in rates.items()}
        )

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """One row for each blank cell: student, question, probability of a right answer."""
        from knowzones.engine.zones.network.posterior import posterior  # Loads Numba.

        evidence = self.assessment.evidence
        chances = posterior(self._model("predictions"), evidence).predictions
        students, questions = np.nonzero(np.isnan(evidence.points))
        return pd.DataFrame(
            {"student": pd.Categorical(evidence.students)[students]}
            | self._question_columns(questions)
            | {"probability": chances[students, questions].astype(np.float64).round(DECIMALS)}
        )

    @cached_property
    def validation(self) -> Validation:
        """The matching study, the checks of links and questions, and what to ask next."""
        return Validation(self.assessment, self.settings)

    @property
    def summary(self) -> dict[str, Any]:
        """The figures of summary.json."""
        evidence = self.assessment.evidence
        counts, means = self._overview.zone_counts.tolist(), self._overview.zone_means.tolist()
        return {
            "files": list(self.files),
            "settings": asdict(self.settings),
            "exams": list(evidence.exams),
            "students": len(evidence.students),
            "questions": len(evidence.questions),
            "skills": len(self.assessment.graph),
            "links": len(evidence.links),
            "tags": len(evidence.tags),
            "zones": {
                zone.name: {
                    "count": counts[zone],
                    "share": round(counts[zone] / sum(counts), DECIMALS),
                    "mean_probability": round(means[zone], DECIMALS) if counts[zone] else None,
                }
                for zone in ZONE_ORDER
            },
            "notices": [*self.notices, *self.assessment.notes],
        }

    def write(self, out: str | PathLike[str]) -> None:
        """Write the tables, summary.json and report.html into the folder `out`."""
        with result_folder(out) as folder:
            self._write(folder, silent)

    def _write(self, folder: Path, progress: Progress) -> None:
        progress(0.4, "Finding each zone's reason")
        zones = self.zones
        progress(0.6, "Writing zones.csv")
        write_csv(zones, folder / "zones.csv")
        progress(0.75, "Checking the zones against held-out answers")
        for name, table in self.validation.tables.items():
            write_csv(table, folder / f"{name}.csv")
        progress(0.9, "Writing the report")
        write_csv(self.by_skill, folder / "zones-by-skill.csv")
        write_csv(self.by_student, folder / "zones-by-student.csv")
        if self.assessment.model:
            write_csv(self.questions, folder / "questions.csv")
        if self.predict:
            write_csv(self.predictions, folder / "predictions.csv")
        report = assessment_report(
            self.assessment, self._overview, self.settings, self.files, self.notices
        )
        *findings, method = report.sections
        report = replace(report, sections=[*findings, *self.validation.sections(), method])
        summary = self.summary | {"validation": self.validation.summary}
        write_summary(folder, "assess", summary, report)

    def _model(self, wanted: str) -> Model:
        if self.assessment.model is None:
            raise InputError(f"{wanted} come from the network method, not the published one")
        return self.assessment.model

    def _question_columns(self, positions: NDArray[np.intp]) -> dict[str, Any]:
        """Two exams may each have a Q1, so with several the exam is named too."""
        evidence = self.assessment.evidence
        names = {"question": [question.name for question in evidence.questions]}
        if len(evidence.exams) > 1:
            names["exam"] = [evidence.exams[question.exam] for question in evidence.questions]
        return {column: pd.Categorical(each)[positions] for column, each in names.items()}

    @cached_property
    def _overview(self) -> Overview:
        return Overview.of(self.assessment)


def assess(
    marks: Table | Sequence[Table],
    map: Table,
    links: Table | None = None,
    tags: Table | None = None,
    *,
    method: Literal["network", "published"] | None = None,
    prior: float | Literal["rate"] | None = None,
    error: float | None = None,
    predict: bool = False,
    answers: Mapping[str, object] | None = None,
    sheet: ByFile = "",
    encoding: ByFile = "",
    out: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> AssessResult:
    """Infer every student's zone and probability for every skill. Tables are paths or DataFrames.

    Args:
        marks: Each student's points on each question; a list for several exams, oldest first.
        map: The concepts that each question tests.
        links: Which concepts are prerequisites of which.
        tags: Graders' verdicts on single skills, which stand in for that answer's mark.
        method: How probabilities are computed: "network", unless `prior` or `error` is given, which
            only "published" has. Zones are the same under both.
        prior: The probability of knowing a skill before any evidence, or "rate".
        error: The chance that a piece of evidence misleads, in place of the method's own rates.
        answers: Replies to what the files leave open, such as {"attempts": "best"}.
        sheet: The sheet that holds the marks, or a sheet for each file's name.
        encoding: The encoding of the marks, or one for each file's name.
        predict: Whether predictions.csv is written with the rest.
        out: A folder to write the result into. Nothing is written without it.
        progress: Called with the share done and the name of the step.

    Raises:
        InputError: Something given cannot be used. The message names the file, place and cause.
    """
    settings = _settings(method, prior, error)
    if predict and settings.method != "network":
        raise InputError("predictions come from the network method, not the published one")
    exams = [marks] if isinstance(marks, str | PathLike | pd.DataFrame) else list(marks)
    if not exams:
        raise InputError("no marks were given")
    with ExitStack() as stack:
        folder = None if out is None else stack.enter_context(result_folder(out))
        progress(0.0, "Reading the files")
        marks_files = [
            Source.of(exam, f"marks {number}" if len(exams) > 1 else "marks")
            for number, exam in enumerate(exams, 1)
        ]
        map_file = Source.of(map, "map")
        links_file = None if links is None else Source.of(links, "links")
        tags_file = None if tags is None else Source.of(tags, "tags")
        replies = Replies(answers or {}, sheet, encoding)
        evidence, notices = read_evidence(marks_files, map_file, links_file, tags_file, replies)

        assessment = infer(evidence, settings, part_of(progress, 0.15, 0.4 if folder else 1))
        files = tuple(file.name for file in (*marks_files, map_file, links_file, tags_file) if file)
        result = AssessResult(assessment, settings, files, notices, predict)
        if folder:
            result._write(folder, progress)
    progress(1.0, "Done")
    return result


def _settings(
    method: str | None, prior: float | Literal["rate"] | None, error: float | None
) -> Settings:
    if prior is None and error is None:
        return Settings(Settings.method if method is None else method)
    if method == "network":
        raise InputError(
            "a prior and an error rate are settings of the published method; "
            "the network method learns its own from the class"
        )
    return Settings(method or "published", Settings.prior if prior is None else prior, error)


def _coded(codes: np.ndarray, names: Sequence[str]) -> pd.Categorical[str]:
    return pd.Categorical.from_codes(codes.ravel(), pd.Index(names))
