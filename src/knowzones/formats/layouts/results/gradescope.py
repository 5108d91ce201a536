"""Gradescope's scores for one assignment, and its rubric evaluations for one question."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from knowzones.formats.cells.yes_no import parse_tick
from knowzones.formats.fields import Fields, parse_name
from knowzones.formats.layouts.results.attempts import Responses, read_attempts
from knowzones.formats.layouts.results.drawn import numbered
from knowzones.formats.layouts.results.preset import (
    NUMBER,
    by_header,
    has,
    keep_students,
    number,
    preset,
    stated_maximum,
)
from knowzones.formats.layouts.results.rubric import graded_rows, with_rubric
from knowzones.formats.reading import CommentEntry, Reading

QUESTION = rf"((\d+(?:\.\d+)*)(?:: ?(.*?))?) ?\(({NUMBER}) pts?\)"
FOOTER = ("point values", "rubric numbers", "scoring method", "rubric type")


def read_scores(fields: Fields) -> Reading:
    keep_students(fields)
    questions = []
    for at in fields.positions("mark"):
        parts = stated_maximum(fields, at, QUESTION)
        text, maximum = parts[3] or "", number(parts[4])
        questions.append(numbered(fields, parts[2], parts[0], parts[1], text=text, maximum=maximum))
    points = fields.numbers("mark")
    points[fields.cells("status").map(str.casefold) == "missing"] = np.nan
    return read_attempts(fields, questions, Responses.of_grid(points))


def guess_evaluations(header: Sequence[str]) -> list[str]:
    roles = by_header(
        {
            "score": "score",
            "time": "submission time",
            "adjustment": "adjustment",
            "comment": "comments",
            "grader": "grader",
            "labels": "tags",
        }
    )(header)
    if "time" in roles and "adjustment" in roles:
        start, end = roles.index("time") + 1, len(roles) - roles[::-1].index("adjustment") - 1
        roles[start:end] = ["rubric"] * (end - start)
    return roles


def read_evaluations(fields: Fields) -> Reading:
    items = fields.positions("rubric")
    ends = [fields.roles.index(role) for role in ("time", "adjustment") if role in fields.roles]
    if ends != sorted(ends):  # Only its place between these two makes a column a rubric item.
        cause = f"column {ends[1] + 1} is out of place. Keep the order in which it was exported"
        raise fields.table.header_error(cause)
    footer = _take_footer(fields)
    # The footer does not line up with the header. Its last values are the items', in order.
    values = [n for n in map(number, footer.get("point values", ())) if n is not None]
    points_of: list[float | None] = [None] * len(items)
    maximum = values.pop(0) if len(values) == len(items) + 1 else None
    method = footer.get("scoring method") or footer.get("rubric type") or [""]
    if len(values) == len(items):
        points_of = [
            value and -value if method[0].casefold() == "negative" else value for value in values
        ]
    keep_students(fields)

    stem = PurePosixPath(fields.table.file).stem
    named = re.fullmatch(r"(\d+(?:\.\d+)*)(?:[_ ](.*))?", stem)
    own, title = named.groups("") if named else ("1", stem)
    labels = (label.strip() for text in fields.cells("labels").values for label in text.split(","))
    question = numbered(
        fields,
        own,
        text=title.replace("_", " "),
        maximum=maximum,
        suggested_concepts=tuple(dict.fromkeys(filter(None, labels))),
    )
    ticks = np.zeros((len(fields.table), len(items)), bool)
    for column, at in enumerate(items):
        ticks[:, column] = fields.parse_at(at, parse_tick, bool)
    points = fields.numbers("score")
    if items:  # An answer is graded once it has an item or an adjustment.
        points[~ticks.any(axis=1) & ~fields.cells("adjustment").map(bool, bool)] = np.nan
    if maximum == 0:
        fields.notices.append(f"Left out, as worth no points: {question.name}.")
        return Reading(fields.table.file)
    if np.isnan(points).all():
        fields.notices.append(f"No answer to {question.name} has been graded.")
        return Reading(fields.table.file, questions=(question,))
    reading = read_attempts(fields, [question], Responses.of_grid(points))
    return replace(
        with_rubric(fields, reading, ticks, points_of), comments=_comments(fields, reading)
    )


def _comments(fields: Fields, reading: Reading) -> tuple[CommentEntry, ...]:
    texts = fields.cells("comment")
    graders = fields.parse("grader", lambda name: name and parse_name(name, "grader"))
    return tuple(
        CommentEntry(student, 0, texts[index], graders[index])
        for student, index in graded_rows(fields, reading)
        if texts[index]
    )


def _take_footer(fields: Fields) -> dict[str, list[str]]:
    table = fields.table
    labels = next(iter(table.columns.values())).map(str.casefold)
    in_footer = np.isin(labels, FOOTER)
    fields.table = table.without(in_footer)
    return {
        labels[index]: [text for text in table.cells_of(index)[1:] if text]
        for index in np.flatnonzero(in_footer).tolist()
    }


SCORES = preset(
    "gradescope-scores",
    "Gradescope, an assignment's scores",
    has(QUESTION, "total score|max points|submission id"),
    by_header({"mark": QUESTION, "status": "status", "time": "submission time"}),
    read_scores,
    ("mark", "status", "time"),
)
EVALUATIONS = preset(
    "gradescope-evaluations",
    "Gradescope, rubric evaluations",
    has("question submission id"),
    guess_evaluations,
    read_evaluations,
    ("score", "rubric", "adjustment", "comment", "grader", "labels", "time"),
)
