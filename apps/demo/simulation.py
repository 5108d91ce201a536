"""A class that learns the demo course and sits its exams.

Before each exam, a student may learn any skill that has been taught and whose requirements they
know. Their marks then follow from what they know, but for slips and guesses.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.vocabulary import UNDERSTAND, Skill

from .content import Content, Item

SEED = 2026
STUDENTS = 150

PLANTED_GAP = Skill("Recursion", UNDERSTAND)
"""The prerequisite that much of the class lacks, and so the first thing to reteach."""

# The log-odds that an average student learns a skill before an exam, once ready for it.
EASE_OF_BASICS = 4.0  # Skills that require nothing: earlier courses taught them.
EASE_AT_LEVEL = {2: 2.5, 3: 1.8, 4: 1.2, 5: 0.8, 6: 0.0}
EASE_OF_GAP = -0.8
# What a student missed the first time is harder to pick up later.
CATCHING_UP = -1.0

SLIP, LUCK, GUESS = 0.04, 0.03, 0.25
ABSENT_FROM_EACH = 4


class Script(NamedTuple):
    """One student's answer to one question."""

    student: int
    item: Item
    points: float
    shown: dict[Skill, bool]


class Sitting(NamedTuple):
    known: dict[Skill, NDArray[np.bool_]]  # The truth, for each student.
    scripts: list[Script]


def simulate(content: Content, rng: np.random.Generator) -> Iterator[Sitting]:
    """One sitting for each of the course's papers."""
    tested = (skill for paper in content.papers for item in paper.items for skill in item.skills)
    graph = SkillGraph(content.links, tested)
    ability = rng.normal(size=STUDENTS)
    known = np.zeros((len(graph), STUDENTS), bool)
    taught_before: frozenset[str] = frozenset()
    for paper in content.papers:
        for position in graph.order:
            skill, required = graph.skills[position], list(graph.requires[position])
            if skill.concept in paper.taught:
                ease = EASE_AT_LEVEL[skill.level] if required else EASE_OF_BASICS
                ease = EASE_OF_GAP if skill == PLANTED_GAP else ease
                ease += CATCHING_UP * (skill.concept in taught_before)
                learns = rng.logistic(size=STUDENTS) < ease + ability
                known[position] |= learns & known[required].all(axis=0)
        taught_before = paper.taught
        truth = dict(zip(graph.skills, known.copy(), strict=True))
        present = sorted(rng.permutation(STUDENTS)[ABSENT_FROM_EACH:].tolist())
        yield Sitting(
            truth, [_answer(s, item, truth, rng) for item in paper.items for s in present]
        )


def _answer(
    student: int, item: Item, known: dict[Skill, NDArray[np.bool_]], rng: np.random.Generator
) -> Script:
    luck = GUESS if item.format == "choice" else LUCK
    shown = {s: rng.random() < (1 - SLIP if known[s][student] else luck) for s in item.skills}
    if item.format == "choice":
        return Script(student, item, float(all(shown.values())), shown)
    # A skill that is shown earns most or all of its share of the points, and another a little.
    credit = [min(rng.uniform(0.7, 1.3), 1) if s else rng.uniform(0, 0.35) for s in shown.values()]
    half_points = round(2 * item.maximum * sum(credit) / len(credit))
    return Script(student, item, half_points / 2, shown)
