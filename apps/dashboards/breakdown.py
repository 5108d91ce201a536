"""The class's zones summed by class section, chapter, syllabus section or Bloom level."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.overview import totals
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Zone

from ..graphs.api import chapters_in, outline_of
from .classroom import Classroom
from .ordering import naturally

DIVISIONS = {
    "chapter": "Chapter",
    "syllabus": "Syllabus section",
    "level": "Bloom level",
    "section": "Class section",
}
OUTSIDE_SYLLABUS = "Not in the syllabus"


class Part(NamedTuple):
    """Some skills of every student, or every skill of some students."""

    title: str
    size: int
    counts: NDArray[np.int64]  # By `Zone`.
    sums: NDArray[np.float64]  # Of the probabilities, by `Zone`.

    def mean(self, *zones: Zone) -> float | None:
        """The mean probability in these zones, or in all. With no evidence there is none."""
        wanted = [zone for zone in zones or Zone if zone != Zone.NONE]
        cases = self.counts[wanted].sum()
        return float(self.sums[wanted].sum() / cases) if cases else None


def parts_of(room: Classroom, division: str) -> list[Part]:
    assessed, overview = room.result.assessed, room.result.overview
    if division == "section":
        counts, sums = overview.student_counts, overview.student_sums
        people = sorted(room.people.items(), key=lambda each: naturally(each[1].section))
        placed = [(each.section or "No section", row) for row, each in people if assessed[row]]
    else:
        zones = room.assessment.zones[assessed].T
        counts = totals(zones).astype(np.int64)
        sums = totals(zones, room.assessment.probabilities[assessed].T.ravel()).astype(np.float64)
        placed = list(_skills_placed(room, division))
    members: dict[str, list[int]] = {}
    for title, position in placed:
        members.setdefault(title, []).append(position)
    return [
        Part(title, len(inside), counts[inside].sum(axis=0), sums[inside].sum(axis=0))
        for title, inside in members.items()
    ]


def _skills_placed(room: Classroom, division: str) -> Iterable[tuple[str, int]]:
    skills = room.graph.skills
    if division == "level":
        ascending = sorted(room.taught, key=lambda n: skills[n].level)
        return ((f"L{skills[n].level} {LEVEL_NAMES[skills[n].level]}", n) for n in ascending)
    titles = room.chapters if division == "chapter" else _syllabus_sections(room)
    return ((titles.get(skills[n].concept, OUTSIDE_SYLLABUS), n) for n in room.taught)


def _syllabus_sections(room: Classroom) -> dict[str, str]:
    """For each concept, the section that first teaches it. Two chapters may each have a Review."""
    first: dict[str, str] = {}
    for chapter in chapters_in(outline_of(room.course)):
        for concept in chapter.concepts:
            first.setdefault(concept, chapter.title)
        for section in chapter.sections:
            for concept in section.all_concepts():
                first.setdefault(concept, f"{chapter.title} › {section.title}")
    return first
