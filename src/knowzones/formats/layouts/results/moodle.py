"""Moodle's two reports on a quiz: Grades has the marks, Responses the questions and answers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.cells.markup import plain_text
from knowzones.formats.cells.numbers import is_blank
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.results.attempts import Responses, read_attempts
from knowzones.formats.layouts.results.drawn import by_wording, with_keys
from knowzones.formats.layouts.results.preset import (
    NUMBER,
    by_header,
    has,
    keep_students,
    matches,
    number,
    preset,
    stated_maximum,
)
from knowzones.formats.layouts.students import read_students, unidentified
from knowzones.formats.reading import IGNORE, Decision, Reading
from knowzones.formats.source import Response

# The headers are translated, but keep their shapes and their order.
TOTAL = rf"\D+/{NUMBER}"
MARK = rf"\D{{1,8}}(\d+) ?/({NUMBER})"
SLOT = {"wording": r"question (\d+)", "answer": r"response (\d+)", "key": r"right answer (\d+)"}
UNFINISHED = {"in progress", "overdue", "never submitted"}
UNANSWERED = {"none": "No evidence", "zero": "0 points, as Moodle counts it"}
NOTHING = Response("", "", "")
_roles = by_header({"mark": MARK, **SLOT, "email": r".*(e-?mail|correo|courriel)(?!.*\d).*"})


def _total_at(header: Sequence[str]) -> int:
    """Where the total stands, after the student's columns and before any mark; else 0."""
    first = next((at for at, text in enumerate(header) if matches(f"{TOTAL}|{MARK}", text)), 0)
    return first if first > 5 and matches(TOTAL, header[first]) else 0


def guess(header: Sequence[str]) -> list[str]:
    roles = _roles(header)
    if total := _total_at(header):
        roles[:2] = ["name" if role == IGNORE else role for role in roles[:2]]
        roles[total - 4 : total] = "status", "time", "timing", "timing"
    return roles


def read_grades(fields: Fields) -> Reading:
    attempts, finished = _attempts(fields)
    positions = fields.positions("mark")
    slots = [stated_maximum(fields, at, MARK) for at in positions]
    # In any language, words in place of a mark say that it is still to be given.
    points = fields.numbers("mark", lambda text: text if re.search(r"\d", text) else "")
    dashes = np.column_stack([fields.table.columns[at].map("-".__eq__, bool) for at in positions])
    if (skipped := dashes & (finished & ~dashes.all(axis=1))[:, None]).any():
        prompt = (
            f"What does a skipped question in a finished attempt give? ({skipped.sum():,} in all)"
        )
        if fields.ask(Decision("unanswered", prompt, UNANSWERED, answer="none")) == "zero":
            points[skipped] = 0
    points[~finished] = np.nan

    joined = fields.options.attempts
    if not joined:
        fields.notices.append(
            "If the quiz draws or shuffles its questions, a column is not one question. Add the "
            "Responses report, with question text: it tells them apart, and brings the answers."
        )
    elif missing := sum(
        key not in joined for key, done in zip(attempts, finished, strict=True) if done
    ):
        fields.notices.append(f"Attempts that the Responses report lacks: {missing:,}.")
    numbers = [int(slot[1]) for slot in slots]
    cells = [
        own[n - 1] if 0 < n <= len(own) and done else NOTHING
        for own, done in zip((joined.get(key, ()) for key in attempts), finished, strict=True)
        for n in numbers
    ]
    maxima = np.array([number(slot[2]) for slot in slots], float)
    reading = _read(fields, points, numbers, cells, maxima)
    headers = {f"Q{slot[1]}": (slot[0], slot[0].partition("/")[0]) for slot in slots}
    questions = (replace(q, aliases=q.aliases + headers.get(q.name, ())) for q in reading.questions)
    return replace(
        reading, questions=tuple(questions), attempts=joined or dict.fromkeys(attempts, ())
    )


def read_responses(fields: Fields) -> Reading:
    attempts, finished = _attempts(fields)
    table = fields.table
    columns = {
        (role, int(parts[1])): table.columns[at].map(lambda text: "" if text == "-" else text)
        for role, pattern in SLOT.items()
        for at in fields.positions(role)
        if (parts := matches(pattern, table.header[at]))
    }
    numbers = list(range(1, min(max((n for _, n in columns), default=0), len(table.header)) + 1))
    blank = np.full(len(table), "", dtype=object)
    slots = [
        map(Response, *(columns.get((role, n), blank) for role in SLOT), strict=True)
        for n in numbers
    ]
    rows = list(zip(*slots, strict=True))
    if not rows:
        raise table.header_error("no column is headed like “Response 1”")
    cells = [
        cell if done else NOTHING for row, done in zip(rows, finished, strict=True) for cell in row
    ]
    fields.notices.append("This report has no marks. To join them, give the Grades report with it.")
    nothing = np.full((len(table), len(numbers)), np.nan)
    reading = _read(fields, nothing, numbers, cells, nothing[0])
    return replace(reading, attempts=dict(zip(attempts, rows, strict=True)))


def _attempts(fields: Fields) -> tuple[list[tuple[str, ...]], NDArray[np.bool_]]:
    """What identifies each row's attempt in both reports, and whether it was finished."""
    if "status" in fields.roles:
        averages = unidentified(fields) & fields.cells("status").map(is_blank, bool)
        fields.leave_out(averages, "averages, not a student")
    keep_students(fields)
    students, student_of = read_students(replace(fields, notices=[]))
    who = [name_key(students[at].id) for at in student_of]
    finished = fields.cells("status").map(lambda text: text.casefold() not in UNFINISHED, bool)
    if not finished.all():
        fields.notices.append(f"Unfinished attempts, which do not count: {(~finished).sum():,}.")
    # Times are to the minute, in which a student may start several attempts.
    times = [fields.table.columns[at].map(name_key) for at in fields.positions("time", "timing")]
    keys, seen = [], Counter[tuple[str, ...]]()
    for key in zip(who, *times, strict=True):
        seen[key] += 1
        keys.append((*key, str(seen[key])))
    return keys, finished


def _read(
    fields: Fields,
    points: NDArray[np.float64],
    numbers: list[int],
    cells: list[Response],
    maxima: NDArray[np.float64],
) -> Reading:
    wordings, answers, keys = (np.array(part, dtype=object) for part in zip(*cells, strict=True))
    grid = Responses.of_grid(points)
    texts = np.array([plain_text(answer) for answer in answers], dtype=object)
    slots = replace(grid, question=np.array(numbers)[grid.question] - 1, text=texts)
    questions, responses = by_wording(fields, slots, wordings, maxima[grid.question])
    return read_attempts(fields, with_keys(questions, responses, keys), responses)


def pairs(readings: Sequence[Reading]) -> Iterator[tuple[int, int]]:
    """The positions of each Grades report and of the Responses report on the same attempts."""
    waiting = [at for at, reading in enumerate(readings) if reading.format == RESPONSES.name]
    for grades, reading in enumerate(readings):
        shared = {at: len(reading.attempts.keys() & readings[at].attempts) for at in waiting}
        if reading.format == GRADES.name and any(shared.values()):
            waiting.remove(responses := max(shared, key=shared.__getitem__))
            yield grades, responses


GRADES = preset(
    "moodle-grades",
    "Moodle quiz, Grades report",
    lambda header, rows: bool(_total_at(header)) and has(MARK)(header, rows),
    guess,
    read_grades,
    ("mark", "status", "time", "timing"),
)
RESPONSES = preset(
    "moodle-responses",
    "Moodle quiz, Responses report",
    lambda header, rows: bool(_total_at(header)) and has(SLOT["answer"])(header, rows),
    guess,
    read_responses,
    ("answer", "wording", "key", "status", "time", "timing"),
)
