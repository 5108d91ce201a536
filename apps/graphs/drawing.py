"""Any nodes and edges as inline SVG, styled by static/graphs/drawing.css.

The layout depends only on the labels, the details, the number of chips and the edges' ends, and is
cached. Classes, links, titles and the chips' text can differ for each student at no cost.
"""

import math
import textwrap
import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape

from django.utils.safestring import SafeString

from .layout import Point, lay_out

# These lengths go with the font sizes in drawing.css.
LINE, PADDING, NARROWEST = 16, 8, 84
CHIP_WIDTH, CHIP_HEIGHT, CHIP_GAP, CHIPS_ACROSS = 58, 20, 3, 3
LINE_LETTERS, MOST_LINES = 17, 3


@dataclass(frozen=True, kw_only=True)
class Look:
    """`title` is the tooltip and what a screen reader says; `attributes` is for `hx-get` and such.

    `css_class` is a zone's, or any that sets the colours `--zone` and `--zone-ink`.
    """

    css_class: str = ""
    href: str = ""
    title: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Chip(Look):
    """A small box in a node, such as one level of a concept. It has room for seven letters."""

    label: str


@dataclass(frozen=True)
class Node(Look):
    key: Hashable
    label: str
    detail: str = ""  # A smaller line under the label.
    chips: Sequence[Chip] = ()


@dataclass(frozen=True)
class Edge:
    start: Hashable
    end: Hashable
    label: str = ""  # A letter or two, shown halfway along.
    css_class: str = ""
    title: str = ""


def draw(nodes: Iterable[Node], edges: Iterable[Edge], *, title: str) -> SafeString:
    """The graph from left to right, or nothing if it has no nodes. `title` names the picture."""
    nodes, edges = list(nodes), list(edges)
    if not nodes:
        return SafeString("")
    place = {node.key: position for position, node in enumerate(nodes)}
    sizes = tuple(map(_size, nodes))
    ends = tuple((place[edge.start], place[edge.end]) for edge in edges)
    layout = lay_out(sizes, ends)
    width, height = math.ceil(layout.width), math.ceil(layout.height)
    arrows = "".join(map(_edge, edges, ends, layout.curves, strict=True))
    # The order of the markup is the order of the Tab key: prerequisites come first.
    order = sorted(
        range(len(nodes)),
        key=lambda n: (round(layout.corners[n][0] + sizes[n][0] / 2), layout.corners[n][1]),
    )
    boxes = "".join(_node(nodes[n], n, layout.corners[n], sizes[n]) for n in order)
    return SafeString(
        f'<svg class="drawing" xmlns="http://www.w3.org/2000/svg" role="group" '
        f'aria-label="{escape(title)}" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><g aria-hidden="true">{arrows}</g>{boxes}</svg>'
    )


@lru_cache(maxsize=8192)
def _lines(label: str) -> tuple[str, ...]:
    breakable = label.replace("_", "_ ")  # Files often name concepts in_this_way.
    lines = textwrap.wrap(breakable, LINE_LETTERS, max_lines=MOST_LINES, placeholder="…")
    return tuple(line.replace("_ ", "_") for line in lines)


@lru_cache(maxsize=8192)
def _width(text: str) -> float:
    """A generous guess, since the font is the reader's own."""
    return sum(
        13.5 if letter in "MWmw@" or unicodedata.east_asian_width(letter) in "WF"
        else 4.4 if letter in " ijlft.,:;'()-"
        else 9.4 if letter.isupper()
        else 7.7
        for letter in text
    )  # fmt: skip


def _text_height(node: Node) -> int:
    return LINE * (len(_lines(node.label)) + bool(node.detail))


def _size(node: Node) -> Point:
    across = min(len(node.chips), CHIPS_ACROSS)
    down = math.ceil(len(node.chips) / CHIPS_ACROSS)
    widths = (*map(_width, _lines(node.label)), _width(node.detail) * 0.85)
    width = max(*widths, across * (CHIP_WIDTH + CHIP_GAP) - CHIP_GAP) + 2 * PADDING
    height = _text_height(node) + down * (CHIP_HEIGHT + CHIP_GAP) + 2 * PADDING
    return max(math.ceil(width), NARROWEST), height


def _node(node: Node, number: int, corner: Point, size: Point) -> str:
    width, height = size
    rows = [("drawing-label", line) for line in _lines(node.label)]
    if node.detail:
        rows.append(("drawing-detail", node.detail))
    text = "".join(
        f'<text class="{kind}" x="{width / 2}" y="{PADDING + LINE * (row + 0.5)}">'
        f"{escape(words)}</text>"
        for row, (kind, words) in enumerate(rows)
    )
    box = f'<rect width="{width}" height="{height}" rx="7"/>{text}'
    chips = []
    for position, chip in enumerate(node.chips):
        row, column = divmod(position, CHIPS_ACROSS)
        across = min(len(node.chips) - row * CHIPS_ACROSS, CHIPS_ACROSS)
        x = (width + CHIP_GAP) / 2 + (column - across / 2) * (CHIP_WIDTH + CHIP_GAP)
        y = PADDING + _text_height(node) + CHIP_GAP + row * (CHIP_HEIGHT + CHIP_GAP)
        shape = (
            f'<rect x="{x}" y="{y}" width="{CHIP_WIDTH}" height="{CHIP_HEIGHT}" rx="4"/>'
            f'<text x="{x + CHIP_WIDTH / 2}" y="{y + CHIP_HEIGHT / 2}">{escape(chip.label)}</text>'
        )
        chips.append(_wrap("drawing-chip", chip, chip.label, shape))
    name = ", ".join(filter(None, (node.label, node.detail)))
    return (
        f'<g data-node="{number}" transform="translate({corner[0]:.1f} {corner[1]:.1f})">'
        f"{_wrap('drawing-node', node, name, box)}{''.join(chips)}</g>"
    )


def _wrap(kind: str, look: Look, name: str, shape: str) -> str:
    tag, role = ("a", {"href": look.href}) if look.href else ("g", {"role": "img"})
    title = look.title or name
    attributes = {"class": f"{kind} {look.css_class}", "aria-label": title, **role}
    attributes.update(look.attributes)
    written = " ".join(f'{key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{tag} {written}><title>{escape(title)}</title>{shape}</{tag}>"


def _edge(edge: Edge, ends: tuple[int, int], curve: tuple[Point, ...]) -> str:
    *controls, (tip_x, tip_y) = curve
    start, *rest = (f"{x:.1f},{y:.1f}" for x, y in controls)
    x, y = controls[-1]
    across_x, across_y = (tip_y - y) * 0.45, (x - tip_x) * 0.45
    shape = (
        f'<path d="M{start}C{" ".join(rest)}"/><polygon points="{tip_x:.1f},{tip_y:.1f} '
        f'{x + across_x:.1f},{y + across_y:.1f} {x - across_x:.1f},{y - across_y:.1f}"/>'
    )
    if edge.label:
        x, y = _halfway(controls)
        shape += (
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="7.5"/>'
            f'<text x="{x:.1f}" y="{y:.1f}">{escape(edge.label)}</text>'
        )
    return (
        f'<g class="drawing-edge {escape(edge.css_class)}" data-start="{ends[0]}" '
        f'data-end="{ends[1]}"><title>{escape(edge.title)}</title>{shape}</g>'
    )


def _halfway(controls: Sequence[Point]) -> Point:
    """The middle of the spline's middle piece."""
    first = (len(controls) - 1) // 6 * 3
    xs, ys = zip(*controls[first : first + 4], strict=True)
    return (xs[0] + 3 * (xs[1] + xs[2]) + xs[3]) / 8, (ys[0] + 3 * (ys[1] + ys[2]) + ys[3]) / 8
