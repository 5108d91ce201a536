"""Where boxes and arrows go. Graphviz is given sizes and numbers only, never a user's text."""

import threading
from functools import lru_cache
from typing import NamedTuple

import pygraphviz

Point = tuple[float, float]

POINTS_PER_INCH = 72
MARGIN = 8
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
    """Rank boxes of these sizes from left to right, along arrows between their positions."""
    with _graphviz:
        graph = pygraphviz.AGraph(directed=True, strict=False)
        graph.graph_attr.update(rankdir="LR", nodesep=0.2, ranksep=0.8, pack=14, mclimit=4)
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
