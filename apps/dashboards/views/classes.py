"""The pages about the whole class, and about one skill."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse

from knowzones.engine.zones.claims import READING_ORDER
from knowzones.engine.zones.vocabulary import LEVEL_NAMES

from ...courses.api import Course, Request, Role, course_view
from ...inference.api import Result
from ..breakdown import DIVISIONS, parts_of
from ..change import moves_between, summaries_of
from ..classroom import Classroom, classroom_of
from ..figures import LABELS, address_of, bar, percent, share, skill_at
from ..grid import Choices, Grid
from ..guidance import setup_of
from ..lenses import LENSES, MEASURES
from ..live import live_page
from ..ordering import roster_of
from ..picture import class_picture
from ..reteach import FIRST_TOPICS, MOST_TOPICS, groups_of, lessons_of
from ..skill import SkillReport

Context = dict[str, Any]
PAGES = {
    "class": "Overview",
    "gaps": "Gaps and groups",
    "breakdown": "Breakdown",
    "map": "Map",
    "change": "Exam to exam",
}


def _class_page(name: str) -> Callable[[Callable[[Request, Classroom], Context]], Any]:
    """Make a view of a function that gives a page's context. It is called once there are zones."""

    def decorate(fill: Callable[[Request, Classroom], Context]) -> Any:
        @course_view(Role.INSTRUCTOR)
        def view(request: Request, course: Course) -> HttpResponse:
            def context(result: Result | None) -> Context:
                room = classroom_of(course, result)
                frame = {"room": room, "setup": setup_of(course), "pages": PAGES, "here": name}
                return frame | (fill(request, room) if room else {})

            return live_page(request, course, f"dashboards/{name}.html", context)

        return view

    return decorate


@_class_page("class")
def overview(request: Request, room: Classroom) -> Context:
    choices = Choices.of(request.GET)
    roster = roster_of(room.course, choices.student) if choices.student else room.roster
    return {
        "lessons": lessons_of(room, FIRST_TOPICS),
        "grid": Grid(room, roster, choices),
        "lenses": LENSES.values(),
        "lens": choices.lens,
    }


@_class_page("gaps")
def gaps(request: Request, room: Classroom) -> Context:
    groups = groups_of(room)
    return {
        "lessons": lessons_of(room, MOST_TOPICS),
        "topics": len(room.result.reteaching.topics),
        "groups": groups,
        "ungrouped": room.assessed - sum(len(group.people) for group in groups),
    }


@_class_page("breakdown")
def breakdown(request: Request, room: Classroom) -> Context:
    lens, division = Choices.of(request.GET).lens, request.GET.get("by", "")
    if division not in DIVISIONS:
        division = "chapter" if room.chapters else "level"
    zones = [zone for zone in lens.zones if lens.code or room.result.overview.zone_counts[zone]]
    rows = [
        {
            "part": part,
            "bar": bar(part.counts, lens.zones),
            "cells": [
                (share(part.counts[zone], part.counts.sum()), percent(part.mean(zone)))
                for zone in zones
            ],
            "mean": percent(part.mean()),
        }
        for part in parts_of(room, division)
    ]
    return {
        "lenses": LENSES.values(),
        "lens": lens,
        "divisions": DIVISIONS,
        "division": division,
        "heading": DIVISIONS[division],
        "labels": [LABELS[zone] for zone in zones],
        "rows": rows,
    }


@_class_page("map")
def concept_map(request: Request, room: Classroom) -> Context:
    chosen = request.GET.get("colour", "")
    measure = MEASURES.get(chosen, MEASURES["gap"])
    return {
        "measures": MEASURES.values(),
        "measure": measure,
        "picture": class_picture(room, measure, request.GET.get("around", "")),
        "concepts": sorted({skill.concept for skill in room.graph.skills}, key=str.casefold),
        "levels": LEVEL_NAMES,
    }


@_class_page("change")
def change(request: Request, room: Classroom) -> Context:
    stages = room.result.history
    if len(stages) < 2:
        return {"only": stages[0].exam}
    later = {str(n): n for n in range(1, len(stages))}
    at = later.get(request.GET.get("exam", ""), len(stages) - 1)
    return {
        "summaries": summaries_of(room),
        "labels": [LABELS[zone] for zone in READING_ORDER],
        "at": at,
        "before": stages[at - 1].exam,
        "after": stages[at].exam,
        "moves": moves_between(room, stages[at - 1], stages[at]),
    }


@_class_page("skill")
def skill(request: Request, room: Classroom) -> Context:
    chosen = skill_at(request.GET)
    if chosen is None or chosen not in room.graph.index:
        return {}
    return {"report": SkillReport(room, chosen), "address": address_of(chosen)}
