"""Simulated classes of any size."""

import numpy as np

from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.vocabulary import Link, Skill

NEARBY = 40  # A concept builds on the ones taught shortly before it.


def simulated_class(
    *, students: int, skills: int, questions: int, blank: float = 0.05, seed: int = 0
) -> Evidence:
    """A course of exactly `skills` skills, and one exam marked right or wrong.

    A fifth of the skills are above Understand, each skill has up to three links into it, and each
    question tests one to three skills. A share `blank` of the answers is missing.
    """
    rng = np.random.default_rng(seed)
    names = [f"Concept {number + 1}" for number in range(skills - skills // 5)]
    advanced = rng.choice(np.arange(1, len(names)), skills // 5, replace=False).tolist()
    targets = [(at, 2) for at in range(1, len(names))]
    targets += [(at, int(rng.integers(3, 7))) for at in advanced]
    links = tuple(
        Link(names[before], names[at], level)
        for at, level in targets
        for before in np.unique(rng.integers(max(0, at - NEARBY), at, rng.integers(1, 4)))
    )
    graph = SkillGraph(links)
    tested = [rng.choice(skills, rng.integers(1, 4), replace=False) for _ in range(questions)]

    ability = rng.normal(1.5, 1, students)
    known = np.zeros((skills, students), bool)
    for skill in graph.order:
        prepared = known[list(graph.requires[skill])].all(axis=0)
        known[skill] = rng.logistic(size=students) < ability + np.where(prepared, 1.5, -1.5)
    points = np.empty((students, questions))
    for question, its_skills in enumerate(tested):
        right = rng.random(students) < np.where(known[its_skills].all(axis=0), 0.9, 0.15)
        points[:, question] = np.where(rng.random(students) < blank, np.nan, right)

    def skills_at(positions: np.ndarray) -> tuple[Skill, ...]:
        return tuple(graph.skills[position] for position in positions)

    return Evidence(
        students=tuple(f"S{number + 1}" for number in range(students)),
        questions=tuple(Question(f"Q{at + 1}", skills_at(on)) for at, on in enumerate(tested)),
        points=points,
        links=links,
    )
