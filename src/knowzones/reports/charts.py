"""Charts in the house style, as the plain dicts that Plotly's script draws.

A figure is JSON, so a report, a web page, the database and `plotly.io.show` all take the same one.
"""

import html
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from knowzones.reports.assets import design_tokens

Figure = dict[str, Any]

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")


@dataclass(frozen=True)
class Axis:
    title: str = ""
    range: tuple[float, float] | None = None
    format: str = ""  # In d3's notation, such as ".2f" or ".0%".


@dataclass(frozen=True, eq=False)
class Series:
    """Points of one kind. Text in `x` makes categories; NaN in `y` leaves a gap."""

    name: str
    x: ArrayLike
    y: ArrayLike
    interval: tuple[ArrayLike, ArrayLike] | None = None  # The low and the high ends around `y`.
    labels: Sequence[str] = ()  # Names each point under the pointer.
    colour: str | Sequence[str] = ""  # One for all, or one for each bar or marker.
    dashed: bool = False


def line(*series: Series, x: Axis, y: Axis) -> Figure:
    return _figure({"type": "scatter", "mode": "lines+markers"}, series, x, y)


def bar(*series: Series, x: Axis, y: Axis) -> Figure:
    return _figure({"type": "bar"}, series, x, y)


def scatter(
    *series: Series, x: Axis, y: Axis, diagonal: tuple[float, float] | None = None
) -> Figure:
    """`diagonal` draws y = x between two values, as predictions against observations need."""
    figure = _figure({"type": "scatter", "mode": "markers"}, series, x, y)
    if diagonal:
        low, high = map(float, diagonal)
        stroke = {"color": design_tokens()["muted"], "width": 1, "dash": "dot"}
        figure["layout"]["shapes"] = [
            {"type": "line", "x0": low, "y0": low, "x1": high, "y1": high, "line": stroke}
        ]
    return figure


def _figure(kind: dict[str, Any], series: Sequence[Series], x: Axis, y: Axis) -> Figure:
    tokens = design_tokens()
    traces = [_trace(one, colour) | kind for one, colour in zip(series, cycle(PALETTE))]
    for trace in traces:
        if trace["type"] == "bar":
            del trace["line"], trace["marker"]["size"]
            trace["marker"]["line"] = {"color": "rgba(0,0,0,0.25)", "width": 1}  # For pale bars.
    # Left to guess, Plotly would take the identifier 00123 for a number and 2024-01 for a date.
    categories = any(isinstance(value, str) for trace in traces for value in trace["x"])
    across = {"type": "category", "showgrid": False} if categories else {"type": "linear"}
    return {
        "data": traces,
        "layout": {
            "font": {"family": tokens["font"], "size": 13, "color": tokens["ink"]},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "margin": {"l": 56, "r": 16, "t": 16, "b": 40},
            "xaxis": _axis(x) | across | {"showline": True},
            "yaxis": _axis(y),
            "bargap": 0.4,
            "showlegend": len(series) > 1,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "hoverlabel": {"bgcolor": "#fff", "font": {"color": tokens["ink"]}, "namelength": -1},
        },
    }


def _trace(series: Series, default_colour: str) -> dict[str, Any]:
    colour = series.colour or default_colour
    stroke = colour if isinstance(colour, str) else default_colour
    trace: dict[str, Any] = {
        "name": _literal(series.name),
        "x": _values(series.x),
        "y": _values(series.y),
        "marker": {"color": colour if isinstance(colour, str) else list(colour), "size": 7},
        "line": {"color": stroke, "width": 2, "dash": "dash" if series.dashed else "solid"},
    }
    if len(series.labels):
        trace["hovertext"] = [_literal(label) for label in series.labels]
    if series.interval is not None:
        y, low, high = (np.asarray(values, float) for values in (series.y, *series.interval))
        trace["error_y"] = {
            "array": _values(high - y),
            "arrayminus": _values(y - low),
            "symmetric": False,
            "color": design_tokens()["ink"],
            "thickness": 1.2,
            "width": 4,
        }
    return trace


def _axis(axis: Axis) -> dict[str, Any]:
    rule = design_tokens()["line"]
    return {
        "title": {"text": _literal(axis.title), "standoff": 12, "font": {"size": 13}},
        "tickformat": axis.format,
        "hoverformat": axis.format or ".4~g",
        "gridcolor": rule,
        "linecolor": rule,
        "zeroline": False,
        "automargin": True,
    } | ({"range": [float(end) for end in axis.range]} if axis.range else {})


def _values(values: ArrayLike) -> list[str | float | None]:
    """JSON has no NaN or infinity, and Plotly reads null as a gap."""
    plain: Iterable[Any] = np.asarray(values).tolist()
    return [
        _literal(v) if isinstance(v, str) else v if v is not None and math.isfinite(v) else None
        for v in plain
    ]


def _literal(text: str) -> str:
    """Plotly obeys tags in any label, and takes `$x$` for TeX and `%{x}` for a template."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
