"""Simulated classes on a given graph, whose true skills are known.

Neither process is the model that the `network` method fits. Both have a second trait that it lacks,
and each breaks its assumptions in ways of its own.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.vocabulary import Link

QUESTIONS = 150
TOPICS = 6
BLANK = 0.05

Known = NDArray[np.bool_]  # Skills by students.
Process = Callable[[SkillGraph, list[list[int]], int, np.random.Generator], tuple[Known, Known]]


class Simulated(NamedTuple):
    evidence: Evidence
    known: Known  # Students by the skills of `SkillGraph.of(evidence)`.
    tested: NDArray[np.bool_]


def gated(
    graph: SkillGraph, asked: list[list[int]], students: int, rng: np.random.Generator
) -> tuple[Known, Known]:
    """A concept is learnt by a probit of aptitude and interest in its topic, but only once every
    prerequisite is; then 2% are forgotten. A question needs all its skills, or a lucky guess.
    """
    aptitude = rng.normal(size=students) + 0.5 * rng.normal(size=(TOPICS, students))
    topic = _topics(graph, rng)
    known = np.zeros((len(graph), students), bool)
    for skill in graph.order:
        grasped = 0.8 * aptitude[topic[skill]] + rng.normal(1.6, 0.5) > rng.normal(size=students)
        known[skill] = grasped & known[list(graph.requires[skill])].all(axis=0)
    known &= rng.random(known.shape) > 0.02
    chances = [
        np.where(known[skills].all(axis=0), 1 - rng.uniform(0.05, 0.2), rng.uniform(0.05, 0.3))
        for skills in asked
    ]
    return known, rng.random((len(asked), students)) < chances


def paced(
    graph: SkillGraph, asked: list[list[int]], students: int, rng: np.random.Generator
) -> tuple[Known, Known]:
    """Each concept takes time after its last prerequisite, and the term ends at a different point
    for each student; 3% of the rest are picked up anyway. Each skill lacked cuts the chance.
    """
    pace = rng.lognormal(0, 0.3, (TOPICS, students))
    topic = _topics(graph, rng)
    learnt = np.zeros((len(graph), students))
    for skill in graph.order:
        taken = rng.lognormal(0, 0.4) * pace[topic[skill]] * rng.exponential(size=students)
        learnt[skill] = learnt[list(graph.requires[skill])].max(axis=0, initial=0) + taken
    known = learnt < np.median(learnt) * rng.uniform(0.2, 1.8, students)
    known |= rng.random(known.shape) < 0.03
    chances = [
        rng.uniform(0.8, 0.97)
        * np.where(known[skills], 1, rng.uniform(0.1, 0.4, (len(skills), 1))).prod(axis=0)
        for skills in asked
    ]
    return known, rng.random((len(asked), students)) < chances


def simulate(links: Sequence[Link], process: Process, students: int, seed: int) -> Simulated:
    """Each question tests a concept drawn at random, and up to two of its prerequisites."""
    rng = np.random.default_rng(seed)
    graph = SkillGraph(links)
    asked = [
        [main, *rng.permutation(graph.requires[main])[: rng.integers(3)].tolist()]
        for main in rng.integers(len(graph), size=QUESTIONS).tolist()
    ]
    known, right = process(graph, asked, students, rng)
    evidence = Evidence(
        students=tuple(f"S{number + 1}" for number in range(students)),
        questions=tuple(
            Question(f"Q{at + 1}", tuple(graph.skills[skill] for skill in skills))
            for at, skills in enumerate(asked)
        ),
        points=np.where(rng.random(right.shape) < BLANK, np.nan, right).T,
        links=tuple(links),
    )
    columns = [graph.index[skill] for skill in SkillGraph.of(evidence).skills]
    return Simulated(evidence, known[columns].T, np.isin(columns, np.concatenate(asked)))


def _topics(graph: SkillGraph, rng: np.random.Generator) -> list[int]:
    """A concept mostly continues the topic of one of its prerequisites."""
    topic = [0] * len(graph)
    for skill in graph.order:
        follows = graph.requires[skill] and rng.random() < 0.8
        topic[skill] = topic[rng.choice(graph.requires[skill])] if follows else rng.integers(TOPICS)
    return topic
