"""Which skills each question tests: a row for each pair, or a Q-matrix."""

from collections.abc import Sequence

import numpy as np

from knowzones.engine.zones.vocabulary import Skill
from knowzones.formats.cells.levels import parse_level
from knowzones.formats.cells.yes_no import parse_tick
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.layout import Layout, named_roles
from knowzones.formats.layouts.questions import header_names, read_questions
from knowzones.formats.layouts.rows import first_repeat
from knowzones.formats.layouts.skills import read_skills
from knowzones.formats.reading import MapEntry, Reading
from knowzones.formats.table import quoted
from knowzones.phrases import listed

DETAILS = ("level", "max", "pass", "format", "purpose", "exam")


def read_long(fields: Fields) -> Reading:
    questions, question_of = read_questions(fields)
    entries: dict[tuple[int, Skill], MapEntry] = {}
    rows = zip(question_of.tolist(), read_skills(fields), fields.table.rows.tolist(), strict=True)
    for question, skill, row in rows:
        entries.setdefault((question, skill), MapEntry(question, skill, row))
    return Reading(fields.table.file, questions=questions, map=tuple(entries.values()))


def guess_long(header: Sequence[str]) -> list[str]:
    return named_roles(header, {*LONG.roles, "student"})


def guess_matrix(header: Sequence[str]) -> list[str]:
    roles = named_roles(header, {*MATRIX.roles, "student", "concept"}, rest="ticks")
    if not header[0] and "question" not in roles:
        roles[0] = "question"  # R and pandas leave the header of the row names empty.
    return roles


def read_matrix(fields: Fields) -> Reading:
    table = fields.table
    concepts = header_names(fields, "ticks", "concept")
    questions, question_of = read_questions(fields)
    if repeat := first_repeat(question_of):
        again, first = repeat
        cause = f"question {quoted(questions[question_of[again]].name)} is listed twice"
        raise table.error(f"{cause}, here and in row {table.rows[first]}", again)
    levels = fields.parse("level", parse_level)
    ticks = np.column_stack(
        [fields.parse_at(position, parse_tick, bool) for position in fields.positions("ticks")]
    )
    if not ticks.any():
        raise table.header_error("no question has a 1 under any concept")
    if untested := [concepts[column] for column in np.flatnonzero(~ticks.any(axis=0))]:
        fields.notices.append(f"No question tests {listed(untested)}.")
    if unmapped := [questions[index].name for index in np.flatnonzero(~ticks.any(axis=1))]:
        fields.notices.append(f"No concept is given for {listed(unmapped)}.")
    entries = tuple(
        MapEntry(index, Skill(concepts[column], levels[index]), questions[index].row)
        for index, column in np.argwhere(ticks).tolist()
    )
    return Reading(table.file, questions=questions, map=entries)


LONG = Layout(
    "map-long",
    "map",
    "Map, a row for each question and concept",
    required=("question", "concept"),
    optional=DETAILS,
    read=read_long,
    guess=guess_long,
)
MATRIX = Layout(
    "map-matrix",
    "map",
    "Map, a column for each concept (Q-matrix)",
    required=("question", "ticks"),
    optional=DETAILS,
    read=read_matrix,
    guess=guess_matrix,
)
