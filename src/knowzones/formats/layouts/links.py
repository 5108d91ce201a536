"""Prerequisite links."""

from knowzones.engine.zones.vocabulary import Link, name_key
from knowzones.formats.cells.levels import parse_level
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.layout import Layout
from knowzones.formats.reading import LinkEntry, Reading


def read_links(fields: Fields) -> Reading:
    spellings: dict[str, str] = {}
    rows: dict[Link, int] = {}
    pairs = zip(fields.names("prerequisite"), fields.names("concept"), strict=True)
    levels = fields.parse("level", parse_level)
    for pair, level, row in zip(pairs, levels, fields.table.rows.tolist(), strict=True):
        prerequisite, concept = (spellings.setdefault(name_key(name), name) for name in pair)
        rows.setdefault(Link(prerequisite, concept, level), row)
    return Reading(fields.table.file, links=tuple(LinkEntry(*pair) for pair in rows.items()))


LINKS = Layout(
    "links",
    "links",
    "Prerequisite links",
    required=("prerequisite", "concept"),
    optional=("level",),
    read=read_links,
)
