"""The concept graph, coloured by one student's zones or by the class's shares."""

from itertools import groupby
from math import ceil
from typing import NamedTuple

from django.utils.safestring import SafeString

from knowzones.engine.zones.claims import GAPS
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, UNDERSTAND, Link, Zone

from ..graphs.api import Chip, Edge, Node, draw
from .classroom import Classroom
from .figures import share
from .lenses import Measure
from .profile import Profile, Standing

# A larger graph can be neither read nor laid out quickly, so it is shown a part at a time.
MOST_CONCEPTS = 80
NEARBY_CONCEPTS = 30

SHADES = 5

_SIGNS = {Zone.NONE: "·", Zone.MIXED: "±"}


class Picture(NamedTuple):
    svg: SafeString
    centre: str  # The concept whose neighbourhood is drawn, if not the whole graph.


def picture_of(profile: Profile) -> Picture | None:
    """Nothing for a course without links, where there is no shape to show."""
    links = profile.assessment.evidence.links
    if not links:
        return None
    levels = {
        concept: list(standings)
        for concept, standings in groupby(profile.standings.values(), lambda s: s.skill.concept)
    }
    steps = profile.story.reason.chain if profile.story else ()
    traced = {step.link for step in steps if step.link}
    opened = profile.opened.skill.concept if profile.opened else ""
    centre = ""
    if len(levels) > MOST_CONCEPTS:
        centre = opened or links[0].concept
        near = _near(centre, links)
        levels = {concept: standings for concept, standings in levels.items() if concept in near}
    edges = [
        _edge(link, "near traced" if link in traced else "near" if opened in link[:2] else "")
        for link in links
        if link.prerequisite in levels and link.concept in levels
    ]
    nodes = [_node(concept, list(map(_chip, standings))) for concept, standings in levels.items()]
    return Picture(draw(nodes, edges, title="Concepts, coloured by zone"), centre)


def class_picture(room: Classroom, measure: Measure, around: str) -> Picture:
    links, skills = room.assessment.evidence.links, room.graph.skills
    counts = room.result.overview.skill_counts
    students = counts[:, measure.zones].sum(axis=1).tolist()
    hue = "gap" if measure.zones == GAPS else "known"

    def chip(n: int) -> Chip:
        # Where nobody has a zone, "0%" would read as a finding.
        whole = room.assessed * bool(counts[n].sum() - counts[n, Zone.NONE])
        figure, shade = share(students[n], whole), ceil(SHADES * students[n] / room.assessed)
        said = f"{measure.words.lower()} for {figure} of the class" if whole else "no evidence"
        return Chip(
            f"L{skills[n].level} {figure}",
            css_class=f"heat-{hue} heat-{shade}",
            href=room.skill_url(skills[n]),
            title=f"{skills[n]}: {said}",
        )

    levels = {name: list(at) for name, at in groupby(room.taught, lambda n: skills[n].concept)}
    centre = around if around in levels else ""
    if not centre and links and len(levels) > MOST_CONCEPTS:
        linked = {concept for link in links for concept in link[:2]}
        centre = max((c for c in levels if c in linked), key=lambda c: students[levels[c][0]])
    shown = _near(centre, links) if centre else set(levels)
    nodes = [
        _node(concept, [chip(n) for n in at]) for concept, at in levels.items() if concept in shown
    ]
    edges = [_edge(link, "") for link in links if shown.issuperset(link[:2])]
    return Picture(draw(nodes, edges, title="Concepts, coloured by the class's share"), centre)


def _near(centre: str, links: tuple[Link, ...]) -> set[str]:
    """The concepts that are the fewest links from `centre`, in either direction."""
    neighbours: dict[str, list[str]] = {}
    for link in links:
        neighbours.setdefault(link.concept, []).append(link.prerequisite)
        neighbours.setdefault(link.prerequisite, []).append(link.concept)
    found = [centre]
    for concept in found:
        found += [each for each in dict.fromkeys(neighbours.get(concept, ())) if each not in found]
        if len(found) >= NEARBY_CONCEPTS:
            break
    return set(found[:NEARBY_CONCEPTS])


def _node(concept: str, chips: list[Chip]) -> Node:
    return Node(
        concept,
        concept,
        chips=chips,
        # A larger target for the mouse. The keyboard and screen readers use the chips.
        href=chips[0].href,
        attributes={"tabindex": "-1", "aria-hidden": "true"},
    )


def _chip(standing: Standing) -> Chip:
    return Chip(
        f"L{standing.skill.level} {_SIGNS.get(standing.zone, standing.label.code)}",
        css_class=standing.label.css + " uncertain" * standing.uncertain,
        href=standing.address,
        title=standing.words,
        attributes={"aria-current": "true"} if standing.open else {},
    )


def _edge(link: Link, css_class: str) -> Edge:
    return Edge(
        link.prerequisite,
        link.concept,
        label="" if link.level == UNDERSTAND else str(link.level),
        css_class=css_class,
        title=f"{link.concept} ({LEVEL_NAMES[link.level]}) needs {link.prerequisite}",
    )
