"""Which sheet, header row and layout a file has."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from knowzones.errors import InputError
from knowzones.formats.layouts import LAYOUTS
from knowzones.formats.layouts.layout import Layout, role_of
from knowzones.formats.reading import IGNORE
from knowzones.formats.sheets import Sheet
from knowzones.formats.source import ReadOptions
from knowzones.formats.table import quoted


class Match(NamedTuple):
    sheet: Sheet
    header_row: int
    layout: Layout
    roles: list[str]

    @property
    def fits(self) -> bool:
        return self.layout.fits(self.roles)


def recognise(file: str, sheets: Sequence[Sheet], options: ReadOptions) -> Match:
    """The first fit of the wanted kind; else a fit of another kind; else the nearest miss."""
    if options.sheet:
        sheets = [sheet for sheet in sheets if sheet.name == options.sheet]
        if not sheets:
            raise InputError(f"there is no sheet {quoted(options.sheet)}", file=file)
    wanted, others = [], []
    for match in _candidates(sheets, options):
        if match.layout.preset and options.format in ("", match.layout.name):
            return match
        if options.kind in ("", match.layout.kind) and options.format in ("", match.layout.name):
            if match.fits:
                return match
            wanted.append(match)
        elif match.fits and options.kind not in ("", match.layout.kind):
            others.append(match)
    if not wanted:
        cause = "the file is empty"
        if any(sheet.head for sheet in sheets):
            cause = f"row {options.header_row} is empty or too far down to be the header"
            if not options.header_row:
                cause = f"there is no such layout as {quoted(options.format or options.kind)}"
        raise InputError(cause, file=file)
    return others[0] if others else max(wanted, key=_nearness)


def _candidates(sheets: Sequence[Sheet], options: ReadOptions) -> Iterator[Match]:
    for sheet in sheets:
        for row in _header_rows(sheet, options):
            below = [cells for number, cells in sheet.head.items() if number > row]
            for layout in LAYOUTS:
                chosen = options.format == layout.name or (
                    options.kind == layout.kind == "roster" and not layout.preset
                )
                if layout.signature and not (chosen or layout.signature(sheet.head[row], below)):
                    continue
                roles = layout.roles_for(sheet.head[row])
                roles = [options.roles.get(at) or role for at, role in enumerate(roles)]
                yield Match(sheet, row, layout, roles)


def _header_rows(sheet: Sheet, options: ReadOptions) -> list[int]:
    """The rows that may be the header, likeliest first. A title is narrower than the table."""
    if options.header_row:
        return [options.header_row] if options.header_row in sheet.head else []
    filled = {row: sum(map(bool, cells)) for row, cells in sheet.head.items()}
    widest = max(filled.values(), default=0)
    wide = [row for row, count in filled.items() if count > widest / 2]
    naming = [row for row in sheet.head if set(map(role_of, sheet.head[row])) - {"", IGNORE}]
    return [row for row in naming if row in wide] + wide[:1] + naming[:1]


def _nearness(match: Match) -> tuple[bool, int, int]:
    layout = match.layout
    found = len(layout.required) - len(layout.missing(match.roles))
    return layout.roles.issuperset(match.roles), -len(layout.missing(match.roles)), found
