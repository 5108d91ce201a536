"""A report is sections of notes, tables and charts, rendered as one self-contained HTML file."""

import hashlib
import math
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from importlib.resources import files
from typing import ClassVar

import jinja2

from knowzones import __version__
from knowzones.reports.assets import plotly_folder, static_text
from knowzones.reports.charts import Figure


@dataclass(frozen=True)
class Swatch:
    """A label after a patch of colour and its sign, given by a class of tokens.css: "zone-vks"."""

    label: str
    style: str


@dataclass(frozen=True)
class Stack:
    """A bar divided in proportion to some counts."""

    parts: Sequence[tuple[Swatch, int]]


Cell = str | float | Swatch | Stack | None


@dataclass(frozen=True)
class Column:
    title: str
    format: str = ""  # For numbers, as `format()` takes it: ",d", ".2f", ".0%".
    _: KW_ONLY
    best: Callable[[list[float]], float] | None = None  # `min` or `max`: underlines that value.


@dataclass(frozen=True)
class Table:
    """Sorts by any column. A long one gains a search box and shows a page of rows at a time."""

    kind: ClassVar = "table"
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    legend: Sequence[Swatch] = ()

    @property
    def underlined(self) -> list[str | None]:
        """Each column's best value as it is shown. None where it has no best, or all are alike."""
        return [self._best(at, column) for at, column in enumerate(self.columns)]

    def _best(self, at: int, column: Column) -> str | None:
        if column.best is None:
            return None
        cells = (row[at] for row in self.rows)
        values = [cell for cell in cells if isinstance(cell, int | float) and not math.isnan(cell)]
        shown = {format(value, column.format) for value in values}
        return format(column.best(values), column.format) if len(shown) > 1 else None


@dataclass(frozen=True)
class Chart:
    kind: ClassVar = "chart"
    figure: Figure
    caption: str


@dataclass(frozen=True)
class Note:
    kind: ClassVar = "note"
    text: str
    warning: bool = False


@dataclass(frozen=True)
class Section:
    title: str
    lead: str
    blocks: Sequence[Table | Chart | Note] = ()


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    sections: Sequence[Section]
    figures: Mapping[str, str] = field(default_factory=dict)  # Headline values, by their labels.

    def html(self) -> str:
        scripts = [_template_text("tables.js")]
        if any(block.kind == "chart" for section in self.sections for block in section.blocks):
            plotly = (plotly_folder() / "plotly.min.js").read_text(encoding="utf-8")
            scripts += [plotly, static_text("charts.js")]
        return (
            _environment()
            .get_template("report.html")
            .render(
                report=self,
                version=__version__,
                styles=[
                    *map(static_text, ("tokens.css", "charts.css")),
                    _template_text("report.css"),
                ],
                scripts=scripts,
                digests=[b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts],
            )
        )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = _number
    environment.tests["swatch"] = lambda cell: isinstance(cell, Swatch)
    environment.tests["stack"] = lambda cell: isinstance(cell, Stack)
    return environment


def _template_text(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


def _number(value: float | None, spec: str) -> str:
    return "–" if value is None or math.isnan(value) else format(value, spec)
