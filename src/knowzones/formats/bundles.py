"""A zip of tables: Gradescope's evaluations or exam versions, or one table on its own."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from knowzones.engine.zones.vocabulary import name_key
from knowzones.errors import InputError
from knowzones.formats.archive import Archive
from knowzones.formats.layouts.results.gradescope import EVALUATIONS, SCORES
from knowzones.formats.layouts.results.versions import names_by_version
from knowzones.formats.reading import Decision, Marks, QuestionEntry, Reading, StudentEntry
from knowzones.formats.source import ReadOptions, Source
from knowzones.formats.table import quoted
from knowzones.formats.tabular import preview_table

MOST_TABLES = 500


def read_bundle(source: Source, options: ReadOptions) -> Reading | None:
    archive = Archive.of(source)
    if not archive or any(name.endswith(".xml") for name in archive.names):
        return None
    names = sorted((n for n in archive.names if n.lower().endswith(".csv")), key=_in_number_order)
    if not names:
        return None
    if len(names) > MOST_TABLES:
        raise InputError(
            f"the zip has more than the limit of {MOST_TABLES} tables", file=source.name
        )
    if len(names) > 1:
        options = replace(options, roles={})
    parts = [preview_table(Source(name, archive.read(name)), options) for name in names]
    if len(parts) == 1:
        return parts[0]
    if {part.format for part in parts} not in ({EVALUATIONS.name}, {SCORES.name}):
        cause = "this zip holds several tables that are not one Gradescope export"
        raise InputError(f"{cause}. Unpack it, and give the files themselves", file=source.name)

    decisions = {decision.key: decision for part in parts for decision in part.decisions}

    def ask(decision: Decision) -> str:
        return decisions.setdefault(decision.key, decision.answered(options.answers)).answer

    asked = Counter(entry.name for part in parts for entry in part.questions)
    whole = Reading(source.name, parts[0].kind, parts[0].format, parts[0].title)
    try:
        for part in parts:
            if part.error:
                raise part.error
        if whole.format == SCORES.name:
            parts = _as_versions(source.name, parts, ask)
            if all(decision.answer for decision in decisions.values()):
                _check_maxima(parts)
        elif repeated := [n for n, count in asked.items() if count > 1]:
            cause = f"several of its tables are about {repeated[0]}. Give one assignment at a time"
            raise InputError(cause, file=source.name)
        whole = _merged(whole, parts)
    except InputError as error:
        place = ", ".join(filter(None, (error.file * (error.file != source.name), error.place)))
        whole = replace(whole, error=InputError(error.cause, file=source.name, place=place))
    # Everyone is missing from the versions that they did not sit.
    notices = [
        f"{PurePosixPath(part.file).name}: {notice}"
        for part in parts
        for notice in part.notices
        if not (whole.format == SCORES.name and notice.startswith("No evidence"))
    ]
    rubric = tuple(item for part in parts for item in part.rubric)
    return replace(
        whole, notices=tuple(notices), decisions=tuple(decisions.values()), rubric=rubric
    )


def _in_number_order(name: str) -> list[str]:
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _as_versions(
    file: str, parts: Sequence[Reading], ask: Callable[[Decision], str]
) -> list[Reading]:
    """Call each version by the words in which its file's name differs from the others'."""
    words = [re.split(r"[_\s/]+", part.file[:-4]) for part in parts]
    common = set.intersection(*map(set, words))
    labels = [" ".join(word for word in own if word not in common) for own in words]
    if not all(labels) or len(set(labels)) < len(labels):
        labels = [str(number) for number in range(1, len(parts) + 1)]
    own = {v: [q.name for q in part.questions] for v, part in zip(labels, parts, strict=True)}
    renamed = names_by_version(file, own, ask).values()
    return [
        replace(
            part,
            questions=tuple(
                entry if name == entry.name else replace(entry, name=name, aliases=())
                for entry, name in zip(part.questions, names, strict=True)
            ),
        )
        for part, names in zip(parts, renamed, strict=True)
    ]


def _check_maxima(versions: Sequence[Reading]) -> None:
    maxima: dict[str, float | None] = {}
    for version in versions:
        for entry in version.questions:
            if (first := maxima.setdefault(entry.name, entry.maximum)) != entry.maximum:
                cause = f"{entry.name} is out of {entry.maximum:g} here, but {first:g} in another"
                raise version.error_at(entry.row, f"{cause} version, so they are not one question")


def _merged(whole: Reading, parts: Sequence[Reading]) -> Reading:
    students: list[StudentEntry] = []
    owners: dict[tuple[str, str], int] = {}
    questions: dict[str, QuestionEntry] = {}
    marked: dict[tuple[int, int], tuple[float, int]] = {}
    bonuses: dict[tuple[int, int], float] = {}
    for part in parts:
        student_of = []
        for student in part.students:
            keys = [(scheme, name_key(value)) for scheme, value in student.identifiers.items()]
            at = next((owners[key] for key in keys if key in owners), len(students))
            if at == len(students):
                students.append(student)
            owners |= dict.fromkeys(keys, at)
            student_of.append(at)
        for entry in part.questions:
            questions.setdefault(entry.name, entry)
        order = list(questions)
        question_of = [order.index(entry.name) for entry in part.questions]
        if marks := part.marks:
            columns = marks.student, marks.question, marks.points, marks.row
            for own, question, points, row in zip(*(c.tolist() for c in columns), strict=True):
                cell = student_of[own], question_of[question]
                if cell in marked:
                    who, name = quoted(part.students[own].id), part.questions[question].name
                    raise part.error_at(row, f"{who} has a mark for {name} in another table too")
                marked[cell] = points, row
        for (own, question), bonus in (part.bonuses or {}).items():
            bonuses[student_of[own], question_of[question]] = bonus
        tags = (
            t._replace(student=student_of[t.student], question=question_of[0]) for t in part.tags
        )
        mapped = (entry._replace(question=question_of[0]) for entry in part.map)
        comments = (
            c._replace(student=student_of[c.student], question=question_of[0])
            for c in part.comments
        )
        whole = replace(
            whole,
            tags=(*whole.tags, *tags),
            map=(*whole.map, *mapped),
            comments=(*whole.comments, *comments),
        )
    if not marked:
        raise InputError("none of its tables has a mark", file=whole.file)
    cells, values = np.array(list(marked), np.intp), np.array(list(marked.values()))
    merged = Marks(cells[:, 0], cells[:, 1], values[:, 0], values[:, 1].astype(np.intp))
    return replace(
        whole,
        students=tuple(students),
        questions=tuple(questions.values()),
        marks=merged,
        bonuses=bonuses,
    )
