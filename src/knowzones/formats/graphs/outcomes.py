"""Canvas outcomes and Moodle competencies, as those systems export them."""

import re
from collections.abc import Iterator, Sequence
from html import unescape

from knowzones.formats.graphs.draft import Draft
from knowzones.formats.graphs.hierarchy import Item, add_hierarchy
from knowzones.formats.layouts.layout import header_key
from knowzones.formats.reading import Reading
from knowzones.formats.sheets import Sheet
from knowzones.formats.source import ReadOptions
from knowzones.formats.table import quoted

Rows = Iterator[tuple[int, dict[str, str]]]


def read_outcomes(sheets: Sequence[Sheet], options: ReadOptions) -> Reading | None:
    for sheet in sheets:
        for row, header in sheet.head.items():
            keys = set(map(header_key, header))
            draft = Draft(sheet.file, options)
            if keys >= {"vendorguid", "objecttype", "title"}:
                add_hierarchy(draft, _canvas(draft, _rows(sheet, row)))
                return draft.reading("canvas-outcomes", "Canvas outcomes")
            if keys >= {"parentidnumber", "idnumber", "shortname"}:
                add_hierarchy(draft, _moodle(draft, _rows(sheet, row)))
                return draft.reading("moodle-competencies", "Moodle competencies")
    return None


def _rows(sheet: Sheet, header_row: int) -> Rows:
    """Less any note or total under the table, which fills too few cells to be an item."""
    table = sheet.table(header_row)
    keys = list(map(header_key, table.header))
    for index, row in enumerate(table.rows.tolist()):
        cells = table.cells_of(index)
        if sum(map(bool, cells)) > 1:
            yield row, dict(zip(keys, cells, strict=True))


def _canvas(draft: Draft, rows: Rows) -> Iterator[Item]:
    for row, cells in rows:
        kind = cells["objecttype"].casefold()
        if kind not in ("outcome", "group"):
            raise draft.error(f"{quoted(cells['objecttype'])} is neither outcome nor group", row)
        if cells.get("workflowstate", "").casefold() == "deleted":
            draft.notices.append(f"Left out row {row}: it is marked as deleted.")
            continue
        parents, description = cells.get("parentguids", "").split(), cells.get("description", "")
        pk = cells["vendorguid"] or f"row {row}"
        yield Item(pk, cells["title"], parents, _plain(description), kind == "outcome", row)


def _moodle(draft: Draft, rows: Rows) -> Iterator[Item]:
    frameworks = {""}
    for row, cells in rows:
        if cells.get("isframework", "").casefold() not in ("", "0", "0.0", "false", "no"):
            draft.notices.append(f"Left out row {row}: it describes the framework.")
            frameworks.add(cells["idnumber"])
            continue
        pk, description = cells["idnumber"] or f"row {row}", _plain(cells.get("description", ""))
        yield Item(
            pk,
            cells["shortname"],
            list({cells["parentidnumber"]} - frameworks),
            description,
            row=row,
        )


def _plain(html: str) -> str:
    """The result is only ever shown as text, so this need not be a sanitiser."""
    spaced = re.sub(r"(?i)</(p|li|div|h\d|td)>|<br\s*/?>", " ", html)
    return " ".join(unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", spaced)).split())
