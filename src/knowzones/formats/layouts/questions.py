"""Which question each row is about, and what the rows say of it."""

from functools import partial

import numpy as np

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.cells.numbers import parse_share
from knowzones.formats.fields import Fields, parse_name, parse_word
from knowzones.formats.layouts.rows import Positions, agreed, group
from knowzones.formats.reading import QuestionEntry
from knowzones.formats.table import quoted

FORMATS = {"choice": "choice", "multiple choice": "choice", "unclear": "unclear"}
PURPOSES = {"open": "open", "direct": "direct"}


def read_questions(fields: Fields) -> tuple[tuple[QuestionEntry, ...], Positions]:
    """The questions, and each row's position among them. Two exams may each have a Q1."""
    names, exams = fields.names("question"), fields.cells("exam")
    if any(exams.values):
        fields.names("exam")
    codes, firsts = group(exams.groups(name_key), fields.cells("question").groups(name_key))

    stated = fields.numbers("max")[:, 0]
    for index in np.flatnonzero(stated <= 0)[:1]:
        raise fields.error("a maximum must be above 0", index, "max")
    maxima, shares, formats, purposes = (
        agreed(fields, role, values, codes)
        for role, values in {
            "max": stated,
            "pass": fields.parse("pass", parse_share, float),
            "format": fields.parse("format", partial(parse_word, words=FORMATS)),
            "purpose": fields.parse("purpose", partial(parse_word, words=PURPOSES)),
        }.items()
    )
    dates = fields.dates("date")
    dated = np.flatnonzero(dates)
    latest_first = dated[np.argsort(dates[dated], kind="stable")[::-1]]
    earliest = dict(zip(codes[latest_first].tolist(), dates[latest_first], strict=True))

    questions = tuple(
        QuestionEntry(
            names[index],
            int(fields.table.rows[index]),
            maximum=maxima[at],
            pass_share=shares[at],
            format=formats[at] or "",
            purpose=purposes[at] or "",
            exam=" ".join(exams[index].split()),
            date=earliest.get(at),
        )
        for at, index in enumerate(firsts)
    )
    return questions, codes


def header_names(fields: Fields, role: str, what: str) -> list[str]:
    """The questions or concepts that head a grid's columns, each of which may stand once."""
    table = fields.table
    names: list[str] = []
    seen: dict[str, int] = {}
    for position in fields.positions(role):
        try:
            names.append(parse_name(table.header[position], what))
        except ValueError as error:
            raise table.header_error(f"the header of column {position + 1} {error}") from error
        if (earlier := seen.setdefault(name_key(names[-1]), position)) != position:
            cause = f"the {what} {quoted(names[-1])} heads both column {earlier + 1}"
            raise table.header_error(f"{cause} and column {position + 1}")
    return names
