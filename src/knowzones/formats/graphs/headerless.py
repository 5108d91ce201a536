"""Tables with no header that we know: pairs of concepts, and CmapTools' propositions."""

import re
from collections.abc import Sequence

from knowzones.formats.cells.levels import parse_level
from knowzones.formats.graphs.draft import Draft
from knowzones.formats.graphs.phrases import REVERSE, add_propositions, direction_choices
from knowzones.formats.layouts.layout import header_key, role_of
from knowzones.formats.reading import IGNORE, Decision, Reading, RelationEntry
from knowzones.formats.sheets import Sheet
from knowzones.formats.source import ReadOptions
from knowzones.phrases import listed

Rows = dict[int, tuple[str, ...]]
# These name the two columns without saying which of them is the prerequisite.
VAGUE_HEADERS = {("source", "target"), ("from", "to"), ("start", "end"), ("parent", "child")}


def read_headerless(sheet: Sheet, options: ReadOptions) -> Reading | None:
    """A last resort, for a table that fits no layout and whose columns the user has not named."""
    head = _filled(sheet.head)
    if options.roles or options.format not in ("", "links") or not _may_be_graph(head, options):
        return None
    first = min(head)
    table = sheet.table(first)
    below = {row: table.cells_of(index) for index, row in enumerate(table.rows.tolist())}
    rows = _filled({first: head[first]} | below)
    draft = Draft(sheet.file, options)
    if lone := sorted((sheet.head.keys() | below.keys()) - rows.keys()):
        draft.notices.append(f"Left out rows with one cell: {listed(list(map(str, lone)))}.")
    if tuple(map(header_key, rows[first][:2])) in VAGUE_HEADERS and len(rows) > 1:
        del rows[first]
    for row, cells in rows.items():
        if len(cells) > 3:
            raise draft.error("there are more than three cells. Look for a stray separator", row)
    if _are_propositions(list(rows.values())):
        for row, (source, _, target) in rows.items():
            draft.concept(source, row)
            draft.concept(target, row)
        add_propositions(draft, (RelationEntry(a, p, b, row) for row, (a, p, b) in rows.items()))
        return draft.reading("cmap-propositions", "CmapTools propositions")
    _add_pairs(draft, rows)
    return draft.reading("links", "Prerequisite links with no header")


def _filled(rows: Rows) -> Rows:
    kept = {row: tuple(filter(None, cells)) for row, cells in rows.items()}
    return {row: cells for row, cells in kept.items() if len(cells) > 1}


def _may_be_graph(head: Rows, options: ReadOptions) -> bool:
    """Marks, maps and rosters have numbers or addresses where a graph has names."""
    rows = list(head.values())
    if not rows or max(map(len, rows)) > 3 or set(map(role_of, rows[0][:2])) - {"", IGNORE}:
        return False
    if "links" in (options.kind, options.format):
        return True
    firsts, seconds = [row[0] for row in rows], [row[1] for row in rows]
    if options.kind not in ("", "concepts") or _numbered(seconds, r"[\d.,% -]+|\S+@\S+"):
        return False
    lasts = [row[-1] for row in rows]
    return bool({*firsts} & {*seconds, *lasts}) or not _numbered(firsts, r"\D{0,9}\d+\w?|\S+@\S+")


def _numbered(cells: Sequence[str], pattern: str) -> bool:
    return 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in cells) >= len(cells)


def _are_propositions(rows: Sequence[tuple[str, ...]]) -> bool:
    """A phrase, unlike a surname, seldom opens with a capital."""
    if any(len(cells) < 3 for cells in rows) or all(_is_level(cells[2]) for cells in rows):
        return False
    return any(not cells[1].istitle() for cells in rows)


def _is_level(text: str) -> bool:
    try:
        return bool(parse_level(text))
    except ValueError:
        return False


def _add_pairs(draft: Draft, rows: Rows) -> None:
    row, (first, second, *_) = next(iter(rows.items()))
    decision = Decision(
        "direction",
        "Which column holds the prerequisite?",
        direction_choices(first, second),
        place=f"row {row}",
        remedy="A header with the words prerequisite and concept settles it.",
    )
    reverse = draft.ask(decision) == REVERSE
    for row, (first, second, *rest) in rows.items():
        try:
            level = parse_level("".join(rest))
        except ValueError as error:
            raise draft.error(f"“{rest[0]}” {error}", row) from error
        prerequisite, concept = (second, first) if reverse else (first, second)
        draft.link(prerequisite, concept, level, row)
