"""Where each student's gaps start, and so what is most worth teaching again.

Whatever a student lacks is traced back along the links to the earliest gap behind it, its root. A
root's weight is all that was traced to it. Only zones are read, so no setting changes the ranking.
"""

from collections.abc import Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.claims import GAPS, KNOWN, among
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.vocabulary import Skill, Zone

# A skill that was not even tried counts least, or one slip at the foot of a long untested chain
# would outweigh failures that were seen.
_WEIGHT_OF = {Zone.VNS: 1.0, Zone.DNS: 0.5, Zone.MIXED: 0.5, Zone.PNS: 0.25}
_WEIGHTS = np.array([_WEIGHT_OF.get(zone, 0) for zone in sorted(Zone)], np.float32)
_TO_STUDY = (*_WEIGHT_OF, Zone.PKS)
_TESTED = (Zone.VKS, Zone.VNS, Zone.MIXED)
LIKELY_KNOWN = 0.8

Mask = NDArray[np.bool_]


class Count(NamedTuple):
    skill: Skill
    students: int


class Topic(NamedTuple):
    """A skill that is the root of some students' gaps."""

    skill: Skill
    position: int  # In the graph's skills.
    weight: float
    students: NDArray[np.intp]
    verified: int  # How many of them have a verified gap in it. For the rest it is suspected.


class Reteaching:
    def __init__(self, graph: SkillGraph, zones: NDArray[np.uint8]) -> None:
        """`zones` is students by skills. Every array kept here is skills by students."""
        self.graph, self.zones = graph, np.ascontiguousarray(zones.T)
        self._requires, self._order = _as_tested(graph, self.zones)
        self._open = ~among(self.zones, KNOWN)
        verified, suspected = self.zones == Zone.VNS.value, self.zones == Zone.DNS.value
        unexplained = verified & ~self._behind(verified)
        # One suspect under two gaps that nothing else explains is the simpler account of both.
        origins = verified | (suspected & (self._dependents_in(unexplained) > 1))
        behind = self._behind(origins)
        failed_jointly = suspected & (self._dependents_in(verified) == 0)
        self.roots = (origins | failed_jointly) & ~behind
        self.weights = self._traced_back(origins | behind, behind)

    @cached_property
    def topics(self) -> list[Topic]:
        """The weightiest first."""
        totals = (self.weights * self.roots).sum(axis=1, dtype=np.float64)
        topics = []
        for at in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)].tolist():
            students = np.flatnonzero(self.roots[at])
            verified = int(np.count_nonzero(self.zones[at, students] == Zone.VNS.value))
            topics.append(Topic(self.graph.skills[at], at, float(totals[at]), students, verified))
        return topics

    @cached_property
    def groups(self) -> list[tuple[Skill, NDArray[np.intp]]]:
        """Each student with a gap once, under their weightiest root. The largest group first."""
        if not self.topics:
            return []
        # In the class's order, so that a tie goes to the gap that more of the class shares.
        ranked = [topic.position for topic in self.topics]
        weights = self.weights[ranked] * self.roots[ranked]
        chosen = np.where(weights.any(axis=0), weights.argmax(axis=0), -1)
        groups = [(each.skill, np.flatnonzero(chosen == n)) for n, each in enumerate(self.topics)]
        return sorted((each for each in groups if len(each[1])), key=lambda each: -len(each[1]))

    def held_back(self, topic: Topic) -> list[Count]:
        """The later skills that the topic's students lack too, those that they failed first."""
        reached = {topic.position: np.ones(len(topic.students), bool)}
        found = []
        for skill in self._order:
            if before := [reached[at] for at in self._requires[skill] if at in reached]:
                through = np.logical_or.reduce(before) & self._open[skill, topic.students]
                weights = _WEIGHTS[self.zones[skill, topic.students[through]]]
                if through.any():
                    reached[skill] = through
                if students := int(np.count_nonzero(weights)):
                    found.append((weights.sum(), Count(self.graph.skills[skill], students)))
        return [count for _, count in sorted(found, key=lambda each: -each[0])]

    def suspects(self, topic: Topic) -> list[Count]:
        """The topic's own prerequisites that are in doubt for a quarter of its students or more."""
        doubted = (
            Count(self.graph.skills[at], int(among(self.zones[at, topic.students], GAPS).sum()))
            for at in self.graph.needs[topic.position]
        )
        common = (each for each in doubted if 4 * each.students >= len(topic.students))
        return sorted(common, key=lambda each: -each.students)

    def study_order(self, student: int, probabilities: NDArray[np.float32]) -> list[int]:
        """All that the student lacks or is ready for, each skill after those that it requires.

        What their `probabilities` say they likely know is left out, unless they were seen to fail.
        """
        zones, order = self.zones[:, student], self._study_orders[:, student]
        doubtful = (probabilities.round(2) < LIKELY_KNOWN) | (zones == Zone.VNS.value)
        return list(order[(among(zones, _TO_STUDY) & doubtful)[order]].tolist())

    @cached_property
    def _study_orders(self) -> NDArray[np.intp]:
        # Gaps by their weight, then what is ready, then what is not. A prerequisite is as urgent
        # as anything that needs it, and the graph's order settles ties.
        urgency = np.where(self.zones == Zone.PNS.value, 0, self.weights)
        urgency[self.zones == Zone.PKS.value] = _WEIGHT_OF[Zone.PNS]
        for skill in reversed(self._order):
            for required in self._requires[skill]:
                np.maximum(urgency[required], urgency[skill], out=urgency[required])
        order = np.array(self._order, np.intp)
        return order[np.argsort(-urgency[order], axis=0, kind="stable")]

    def _behind(self, origins: Mask) -> Mask:
        """Where a skill is not known and requires an origin, with no known skill between them."""
        behind = np.zeros_like(origins)
        for skill in self._order:
            for required in self._requires[skill]:
                behind[skill] |= origins[required] | behind[required]
            behind[skill] &= self._open[skill]
        return behind

    def _dependents_in(self, gaps: Mask) -> NDArray[np.int16]:
        counts = np.zeros(gaps.shape, np.int16)
        for skill, needs in enumerate(self.graph.needs):
            for need in needs:
                counts[need] += gaps[skill]
        return counts

    def _traced_back(self, lacking: Mask, behind: Mask) -> NDArray[np.float32]:
        """Each skill's own weight, and an equal part of that of each skill that it holds back."""
        weights = _WEIGHTS[self.zones]
        for skill in reversed(self._order):
            if required := list(self._requires[skill]):
                causes = lacking[required] & behind[skill]
                weights[required] += causes * (weights[skill] / np.maximum(causes.sum(axis=0), 1))
        return weights


def _as_tested(
    graph: SkillGraph, zones: NDArray[np.uint8]
) -> tuple[list[tuple[int, ...]], tuple[int, ...]]:
    """The graph's `requires` and `order`, with each prerequisite at its lowest tested level.

    A link asks for understanding, but exams mostly ask to apply. One lucky answer further on makes
    the untested level a derived one, which would part a gap from all that it holds back.
    """
    tested = set(np.flatnonzero(among(zones, _TESTED).any(axis=1)).tolist())

    def witness(need: int, skill: int) -> int:
        levels = () if need in graph.levels[skill] else graph.levels[need]
        return next((at for at in levels if at >= need and at in tested), need)

    requires = [
        tuple(dict.fromkeys((*(witness(need, skill) for need in needs), *graph.lower[skill])))
        for skill, needs in enumerate(graph.needs)
    ]
    try:
        return requires, tuple(TopologicalSorter(dict(enumerate(requires))).static_order())
    except CycleError:  # Above Understand, two concepts may need each other.
        return graph.requires, graph.order


def in_words(counts: Sequence[Count], most: int = 3) -> str:
    named = "; ".join(f"{skill}: {students:,}" for skill, students in counts[:most])
    return named + (f"; and {len(counts) - most:,} more" if len(counts) > most else "")
