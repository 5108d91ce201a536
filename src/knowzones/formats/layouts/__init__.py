"""Every layout that the reader knows. The first that fits a header is taken."""

from knowzones.formats.layouts import links, maps, marks, roster, tags
from knowzones.formats.layouts.results import PRESETS

LAYOUTS = (
    *PRESETS,
    tags.TAGS,
    marks.LONG,
    links.LINKS,
    maps.LONG,
    maps.MATRIX,
    roster.ROSTER,
    marks.WIDE,
)
