"""Every layout that the reader knows. The first that fits a header is taken."""

from knowzones.formats.layouts import links, maps, marks, tags

LAYOUTS = (tags.TAGS, marks.LONG, links.LINKS, maps.LONG, maps.MATRIX, marks.WIDE)
