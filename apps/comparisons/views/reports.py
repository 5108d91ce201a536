"""A report's sections, made ready for `comparisons/report.html` to show inside a page."""

import math
from typing import Any

from knowzones.reports.page import Cell, Column, Report, Swatch, Table

MOST_ROWS = 150


def sections_of(report: Report, most: int = MOST_ROWS) -> list[dict[str, Any]]:
    return [
        {
            "title": section.title,
            "lead": section.lead,
            "blocks": [table_of(b, most) if isinstance(b, Table) else b for b in section.blocks],
        }
        for section in report.sections
    ]


def table_of(table: Table, most: int = MOST_ROWS) -> dict[str, Any]:
    underlined = table.underlined
    return {
        "kind": table.kind,
        "columns": table.columns,
        "rows": [
            list(map(_shown, row, table.columns, underlined, strict=True))
            for row in table.rows[:most]
        ],
        "total": len(table.rows),
    }


def _shown(cell: Cell, column: Column, underlined: str | None) -> tuple[str, bool, bool]:
    """A cell's text, whether it is set as a number, and whether it is its column's best."""
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        text = "–"
    else:
        text = cell.label if isinstance(cell, Swatch) else format(cell, column.format)
    return text, bool(column.format), text == underlined
