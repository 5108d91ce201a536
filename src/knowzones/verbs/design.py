"""From a draft exam or a bank of questions to its footprint. No marks are needed."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from knowzones.engine.progress import Progress, silent
from knowzones.engine.zones.validation.footprint import Bank, Choice, Reach
from knowzones.engine.zones.vocabulary import Zone
from knowzones.errors import InputError
from knowzones.formats import Source, write_csv
from knowzones.formats.joining import read_bank
from knowzones.reports.design import choices_section, footprint_section, footprint_totals
from knowzones.reports.page import Note, Report, Section
from knowzones.verbs.assess import Table
from knowzones.verbs.folder import result_folder, write_summary
from knowzones.verbs.validation import table_of


@dataclass(frozen=True, eq=False)
class DesignResult:
    """What `design` found."""

    bank: Bank = field(repr=False)
    choices: list[Choice] = field(repr=False)  # None were made if the whole map is the exam.
    files: tuple[str, ...]
    notices: tuple[str, ...]

    @property
    def footprint(self) -> pd.DataFrame:
        """For each level, the verified, derived and potential skills of a perfect student."""
        return table_of(self.bank.footprint(self._exam), Reach)

    @property
    def skills(self) -> pd.DataFrame:
        """Each skill and its zone for that student: VKS, DKS, PKS, or NONE if not reached."""
        table = pd.DataFrame(self.bank.graph.skills, columns=["concept", "level"])
        return table.assign(zone=[Zone(zone).name for zone in self.bank.zones(self._exam)])

    @property
    def chosen(self) -> pd.DataFrame:
        """The chosen questions, in order of what each adds."""
        return table_of(self.choices, Choice)

    @property
    def map(self) -> pd.DataFrame:
        """The exam's map, ready for `assess`."""
        evidence = self.bank.evidence
        rows = [
            (evidence.exams[q.exam], q.name, *skill, q.maximum, q.pass_share, q.format, q.purpose)
            for q in (evidence.questions[at] for at in self._exam)
            for skill in q.skills
        ]
        columns = ["exam", "question", "concept", "level", "max", "pass", "format", "purpose"]
        table = pd.DataFrame(rows, columns=columns)
        if len(evidence.exams) > 1:  # They now sit in one exam, where two may not share a name.
            table["question"] += " of " + table["exam"]
        # A maximum of 1 may be one that the bank never gave.
        return table.drop(columns="exam").assign(max=table["max"].where(table["max"] != 1))

    @property
    def summary(self) -> dict[str, Any]:
        """The figures of summary.json."""
        totals = self.footprint.drop(columns="level").sum()
        return {
            "files": list(self.files),
            "bank": len(self.bank.evidence.questions),
            "questions": len(self._exam),
            **{str(name): int(total) for name, total in totals.items()},
            "notices": list(self.notices),
        }

    def write(self, out: str | PathLike[str]) -> None:
        """Write the tables, summary.json and report.html into the folder `out`."""
        with result_folder(out) as folder:
            self._write(folder)

    def _write(self, folder: Path) -> None:
        write_csv(self.footprint, folder / "footprint.csv")
        write_csv(self.skills, folder / "footprint-skills.csv")
        footprint = self.bank.footprint(self._exam)
        sections = [footprint_section(footprint)]
        if self.choices:
            write_csv(self.chosen, folder / "chosen.csv")
            write_csv(self.map, folder / "chosen-map.csv")
            sections.append(choices_section(self.choices))
        if self.notices:
            lead = "What was assumed or left out in reading them."
            sections.append(Section("Notes on the files", lead, [*map(Note, self.notices)]))
        figures = {"Questions": len(self._exam)} | footprint_totals(footprint)
        report = Report(
            "What an exam would show",
            f"From {', '.join(self.files)}",
            sections,
            {label: f"{figure:,}" for label, figure in figures.items()},
        )
        write_summary(folder, "design", self.summary, report)

    @property
    def _exam(self) -> list[int]:
        everything = list(range(len(self.bank.evidence.questions)))
        return [choice.position for choice in self.choices] or everything


def design(
    map: Table,
    links: Table | None = None,
    *,
    questions: int | None = None,
    footprint: int | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> DesignResult:
    """The footprint of a draft exam, or of the best questions from a bank.

    Args:
        map: The concepts that each question tests, as a path or a DataFrame.
        links: Which concepts are prerequisites of which.
        questions: Choose this many of the map's questions, for the largest footprint.
        footprint: Choose few questions that reach this many skills.
        out: A folder to write the result into. Nothing is written without it.
        progress: Called with the share done and the name of the step.

    Raises:
        InputError: Something given cannot be used. The message names the file, place and cause.
    """
    if questions is not None and footprint is not None:
        raise InputError("give a number of questions or a footprint to reach, not both")
    with ExitStack() as stack:
        folder = None if out is None else stack.enter_context(result_folder(out))
        sources = [Source.of(map, "map"), *([] if links is None else [Source.of(links, "links")])]
        evidence, notices = read_bank(*sources)
        bank, among, choices = Bank(evidence), range(len(evidence.questions)), []
        if questions is not None:
            choices = bank.best(among, questions, progress)
        if footprint is not None:
            choices = bank.fewest(among, footprint, progress)
        result = DesignResult(bank, choices, tuple(source.name for source in sources), notices)
        if folder:
            result._write(folder)
    return result
