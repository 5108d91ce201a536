"""A syllabus as text: pasted from a document, or written out to be edited.

Depth comes from indentation, then from `#` signs, words such as "Week 2", numbers such as 2.1, and
bullets. A line with lines under it is a heading, and any other is a concept.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from knowzones.formats.graphs.draft import Draft
from knowzones.formats.graphs.typed import (
    BULLET,
    CLAUSE,
    add_statement,
    names_in,
    numbered_lines,
    split,
    unquoted,
)
from knowzones.formats.reading import Reading

DIVISIONS = ("book|part", "unit|module", "chapter|week", "section|lecture|lesson|topic")
NUMBER = r"(\d+(?:\.\d+)+\.?|\d+[.)]?)\s+(?=\S)"
LETTER = r"^[a-z][.)]\s+"
INDENT = "  "
SIGNS, WORDED, NUMBERED, PLAIN, BULLETED = range(5)  # At one indentation, each holds the next.


class Line(NamedTuple):
    row: int
    text: str
    depth: tuple[int, int, int]  # Indentation, then the kind of marker, then its own depth.
    heads: bool = False  # Whether its marker alone makes it a heading.


def read_outline(text: str) -> Reading:
    draft = Draft()
    lines = [_line(row, line) for row, line in numbered_lines(draft, text)]
    above: list[tuple[Line, str]] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        while above and above[-1][0].depth >= line.depth:
            above.pop()
        path = [title for _, title in above]
        title, *listing = split(line.text, r":(?:\s|$)", 1)
        if listing and re.match(CLAUSE, listing[0]):
            add_statement(draft, re.sub(f"^{NUMBER}", "", line.text), line.row, path)
        elif following and following.depth > line.depth:
            above.append((line, unquoted(line.text.removesuffix(":"))))
            draft.heading([*path, above[-1][1]], line.row)
        elif listing or line.heads:
            heading = draft.heading([*path, unquoted(title)], line.row)
            for name in names_in("".join(listing)):
                draft.concept(name, line.row, heading)
        else:
            name, locator = _located(line.text)
            draft.concept(name, line.row, path, locator=locator)
    return draft.reading()


def write_outline(graph: Reading) -> str:
    """Text that `read_outline` reads as the same headings, concepts and locators."""
    taught = defaultdict(list)
    for entry in graph.outline:
        locator = f" [{_quoted(entry.locator)}]" if entry.locator else ""
        marked = _line(0, entry.name).depth[1] != PLAIN
        taught[entry.headings].append(_quoted(entry.name, always=marked) + locator)
    lines = []
    for path in graph.headings:
        lines.append(INDENT * (len(path) - 1) + _quoted(path[-1]) + ":")
        lines += [INDENT * len(path) + concept for concept in taught[path]]
    return "\n".join(lines)


def _line(row: int, line: str) -> Line:
    text = line.lstrip()
    indent = len(line[: len(line) - len(text)].expandtabs(4))
    if signs := re.match(r"(#+)\s+", text):
        return Line(row, text[signs.end() :], (indent, SIGNS, len(signs[1])), heads=True)
    if text.endswith(":"):
        return Line(row, re.sub(BULLET, "", text), (indent, WORDED, len(DIVISIONS)), heads=True)
    for rank, words in enumerate(DIVISIONS):
        if re.match(rf"(?i)({words})\s+(\d+|[IVX]+)\b", text):
            return Line(row, text, (indent, WORDED, rank), heads=True)
    if number := re.match(NUMBER, text):
        return Line(row, text, (indent, NUMBERED, number[1].rstrip(".").count(".")))
    if marker := re.match(f"{BULLET}|{LETTER}", text):
        return Line(row, text[marker.end() :], (indent, BULLETED, 0))
    return Line(row, text, (indent, PLAIN, 0))


def _located(text: str) -> tuple[str, str]:
    """A concept's name, and its locator: in brackets after it, or the number before it."""
    name, *locator = split(text, r"\s\[", 1)
    if locator and locator[0].endswith("]"):
        return unquoted(name), unquoted(locator[0][:-1])
    if number := re.match(NUMBER, text):
        return unquoted(text[number.end() :]), number[1].rstrip(".)")
    return unquoted(text), ""


def _quoted(text: str, always: bool = False) -> str:
    if not always and re.fullmatch(r"\w[\w .,'’/&+-]*", text):
        return text
    return '"' + text.replace('"', '""') + '"'
