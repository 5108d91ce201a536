"""Prerequisite links."""

from itertools import pairwise

from knowzones.engine.zones.graph import find_cycle
from knowzones.engine.zones.vocabulary import UNDERSTAND, Link, name_key
from knowzones.formats.fields import Fields, listed
from knowzones.formats.layouts.layout import Layout
from knowzones.formats.layouts.skills import read_skills
from knowzones.formats.reading import LinkEntry, Reading


def read_links(fields: Fields) -> Reading:
    spellings: dict[str, str] = {}
    prerequisites = [
        spellings.setdefault(name_key(name), name) for name in fields.names("prerequisite")
    ]
    skills = read_skills(fields, spellings)
    rows: dict[Link, int] = {}
    for prerequisite, skill, row in zip(prerequisites, skills, fields.table.rows, strict=True):
        rows.setdefault(Link(prerequisite, *skill), int(row))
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
