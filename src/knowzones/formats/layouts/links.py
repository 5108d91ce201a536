"""Prerequisite links."""

from itertools import pairwise

from knowzones.engine.zones.graph import find_cycle
from knowzones.engine.zones.vocabulary import UNDERSTAND, Link, name_key
from knowzones.formats.cells.levels import parse_level
from knowzones.formats.fields import Fields, listed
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
    reading = Reading(fields.table.file, links=tuple(LinkEntry(*pair) for pair in rows.items()))
    if cycle := find_cycle(tuple(rows)):
        loop = [*dict.fromkeys(cycle), cycle[0]]
        row_of = {link[:2]: row for link, row in rows.items() if link.level <= UNDERSTAND}
        involved = sorted(row_of[step] for step in pairwise(loop))
        where = f" (rows {listed(list(map(str, involved)))})" if len(involved) > 1 else ""
        cause = f"this link closes a cycle: {' → '.join(loop)}{where}"
        raise reading.error_at(involved[-1], f"{cause}. A concept cannot be its own prerequisite")
    return reading


LINKS = Layout(
    "links",
    "links",
    "Prerequisite links",
    required=("prerequisite", "concept"),
    optional=("level",),
    read=read_links,
)
