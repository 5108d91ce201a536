import json

import numpy as np
import pytest
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.template import RequestContext, Template
from django.template.loader import render_to_string
from django.urls import path
from playwright.sync_api import expect

from knowzones.config.urls import urlpatterns as site
from knowzones.reports.charts import Axis, Series, bar, line, scatter

TYPED = "<b>x</b> &lt; $y$ </script>"
FIGURES = [
    bar(
        Series(TYPED, [TYPED, "00123"], [2, 3], interval=([1, 2.5], [4, 3.5])),
        Series("Model", [TYPED, "00123"], [2.4, 2.8]),
        x=Axis(TYPED),
        y=Axis("Count"),
    ),
    line(
        Series("Seen", np.arange(4), np.array([0.2, np.nan, 0.6, 0.7], "f4")),
        Series("Model", np.arange(4), [0.25, 0.4, 0.55, 0.72], dashed=True),
        x=Axis("Attempt"),
        y=Axis("Right", (0, 1), ".0%"),
    ),
    scatter(Series("A", [0.5], [0.4], labels=[TYPED]), x=Axis(), y=Axis(), diagonal=(0, 1)),
]
PAGE = """{% extends "base.html" %}
{% block head %}{% include "charts/head.html" %}{% endblock %}
{% block content %}
{% for figure in figures %}{% include "charts/chart.html" with caption="A chart" %}{% endfor %}
{% endblock %}"""


@login_not_required
def charts(request):
    return HttpResponse(Template(PAGE).render(RequestContext(request, {"figures": FIGURES})))


urlpatterns = [path("charts/", charts), *site]


@pytest.mark.parametrize("figure", FIGURES)
def test_a_figure_is_plain_json_that_plotly_accepts(figure):
    from plotly.graph_objects import Figure

    assert json.loads(json.dumps(figure, allow_nan=False)) == figure
    Figure(figure)  # Raises on any unknown attribute or value.


def test_intervals_become_distances_and_nan_a_gap():
    error = FIGURES[0]["data"][0]["error_y"]
    assert (error["arrayminus"], error["array"]) == ([1, 0.5], [2, 0.5])
    assert FIGURES[1]["data"][0]["y"][1] is None


@pytest.mark.browser
def test_a_page_draws_figures_under_the_strict_policy_and_text_stays_text(page_of, settings):
    settings.ROOT_URLCONF = __name__
    page = page_of()
    policy = page.goto("/charts/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    bars, lines, points = (page.locator(".chart").nth(n) for n in range(3))
    expect(bars.locator(".xtick text")).to_have_text([TYPED, "00123"])
    expect(bars.locator(".legendtext")).to_have_text([TYPED, "Model"])
    expect(bars.locator(".xtitle")).to_have_text(TYPED)
    expect(bars.locator(".yerror")).to_have_count(2)
    expect(lines.locator(".main-svg").first).to_have_css("position", "absolute")
    points.locator(".point").hover(force=True)
    expect(points.locator(".hovertext")).to_contain_text(TYPED)

    swapped = render_to_string("charts/chart.html", {"figure": FIGURES[0], "caption": "Later"})
    page.evaluate("html => htmx.swap('main', html, {swapStyle: 'innerHTML'})", swapped)
    expect(page.locator(".chart")).to_have_count(1)
    expect(page.locator(".yerror")).to_have_count(2)
