"""Where boxes and arrows go. Graphviz is given sizes and numbers only, never a user's text."""

import math
import threading
from functools import lru_cache
from typing import NamedTuple

import pygraphviz

Point = tuple[float, float]

POINTS_PER_INCH = 72
MARGIN, GAP, NARROWEST_GRID = 8, 14, 720
# Past this many arrows, curves and a thorough untangling take seconds and help no reader.
CROWDED = 300

_graphviz = threading.Lock()  # It keeps its state in globals.


class Layout(NamedTuple):
    """In SVG's coordinates. A curve is a cubic Bézier spline's points, then its arrow's tip."""

    width: float
    height: float
    corners: tuple[Point, ...]
    curves: tuple[tuple[Point, ...], ...]


@lru_cache(maxsize=64)
def lay_out(sizes: tuple[Point, ...], arrows: tuple[tuple[int, int], ...]) -> Layout:
    """Place boxes of these sizes, with arrows between their positions.

    Linked boxes are ranked from left to right. The others fill a grid below, in their order.
    """
    linked = sorted({box for ends in arrows for box in ends})
    place = {box: position for position, box in enumerate(linked)}
    ranked = _rank([sizes[box] for box in linked], [(place[a], place[b]) for a, b in arrows])
    corners = dict(zip(linked, ranked.corners, strict=True))
    width, height = ranked.width, ranked.height
    if lone := [box for box in range(len(sizes)) if box not in place]:
        across, down = (max(sizes[box][axis] for box in lone) + GAP for axis in (0, 1))
        columns = min(len(lone), max(1, int(max(width, NARROWEST_GRID) // across)))
        for position, box in enumerate(lone):
            row, column = divmod(position, columns)
            x = (column + 0.5) * across - sizes[box][0] / 2
            corners[box] = x, height + GAP + row * down
        width = max(width, columns * across)
        height += GAP + math.ceil(len(lone) / columns) * down
    return Layout(width, height, tuple(corners[box] for box in sorted(corners)), ranked.curves)


def _rank(sizes: list[Point], arrows: list[tuple[int, int]]) -> Layout:
    if not arrows:
        return Layout(0, 0, (), ())
    with _graphviz:
        graph = pygraphviz.AGraph(directed=True, strict=False)
        graph.graph_attr.update(rankdir="LR", nodesep=0.2, ranksep=0.8)
        if len(arrows) > CROWDED:
            graph.graph_attr.update(splines="line", nslimit=1, nslimit1=1, mclimit=0.1)
        graph.node_attr.update(shape="box", fixedsize="true", label="")
        graph.edge_attr.update(arrowsize=0.7)
        for box, (width, height) in enumerate(sizes):
            graph.add_node(box, width=width / POINTS_PER_INCH, height=height / POINTS_PER_INCH)
        for key, (start, end) in enumerate(arrows):
            graph.add_edge(start, end, key=str(key))
        graph.layout("dot")
        bounds = graph.graph_attr["bb"]
        centres = [graph.get_node(box).attr["pos"] for box in range(len(sizes))]
        splines = [graph.get_edge(*ends, str(key)).attr["pos"] for key, ends in enumerate(arrows)]
        graph.close()

    left, bottom, right, top = map(float, bounds.split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.removeprefix("e,").split(","))
        return x - left + MARGIN, top - y + MARGIN

    corners = tuple(
        (x - width / 2, y - height / 2)
        for (x, y), (width, height) in zip(map(point, centres), sizes, strict=True)
    )
    curves = tuple(
        tuple(map(point, (*controls, tip))) for tip, *controls in map(str.split, splines)
    )
    return Layout(right - left + 2 * MARGIN, top - bottom + 2 * MARGIN, corners, curves)
