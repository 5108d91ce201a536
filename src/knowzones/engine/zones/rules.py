"""The zone rules, applied to a whole cohort at once. docs/zones.md states them in words."""

from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.cohorts import Cohort, blocks, in_all, in_any, unpack
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.pieces import pieces_of
from knowzones.engine.zones.tally import Tally
from knowzones.engine.zones.vocabulary import UNDERSTAND, Skill, Zone


def zones_of(evidence: Evidence, graph: SkillGraph) -> NDArray[np.uint8]:
    """Zones alone, students by skills."""
    zones = np.empty((len(evidence.students), len(graph)), np.uint8)
    for block in blocks(len(zones)):
        zones[block] = Zoning(graph, Tally(pieces_of(evidence, graph, block), len(graph))).zones()
    return zones


class Zoning:
    """For each skill, the students whom each rule placed. A skill keeps its first zone."""

    def __init__(self, graph: SkillGraph, tally: Tally) -> None:
        self.graph, self.tally = graph, tally
        self.unplaced = [((1 << tally.students) - 1) ^ tested for tested in tally.tested]
        self._from_own_pieces()
        self._derive_downward()
        self._derive_by_support()
        self._suspect_needs()
        self._find_not_ready()
        self._find_ready()

    def zones(self) -> NDArray[np.uint8]:
        """Students by skills."""
        placed = (
            (Zone.VKS, self.verified),
            (Zone.VNS, self.gap),
            (Zone.MIXED, self.mixed),
            (Zone.DKS, _either(self.implied, self.by_support)),
            (Zone.DNS, _either(self.failed_jointly, self.suspected)),
            (Zone.PNS, _either(self.blocked, self.unprepared)),
            (Zone.PKS, self.ready),
        )
        zones = np.zeros((len(self.graph), self.tally.students), np.uint8)
        for place in (4, 2, 1):  # The binary digits of a zone's number.
            digit = reduce(_either, (cohorts for zone, cohorts in placed if zone & place))
            zones += zones
            zones += unpack(digit, self.tally.students)
        return zones.T

    def _from_own_pieces(self) -> None:
        tally = self.tally
        passes, failures = tally.passes, tally.failures
        gap = tally.singled_out > passes
        undecided = (failures > 0) & (passes <= failures) & ~gap
        self.verified = tally.by_skill(passes > failures)
        self.gap = tally.by_skill(gap)
        self.mixed = tally.by_skill(undecided & (passes > 0))
        self.failed_jointly = tally.by_skill(undecided & (passes == 0))
        self._doubted = _either(self.gap, _either(self.mixed, self.failed_jointly))

    def _derive_downward(self) -> None:
        self._known = list(self.verified)
        self.implied = [0] * len(self.graph)
        self.contradicted = [0] * len(self.graph)
        for skill in reversed(self.graph.order):
            reached = in_any(self._known, self.graph.required_by[skill])
            self.implied[skill] = self._place(skill, reached)
            self.contradicted[skill] = reached & self.gap[skill]
            self._known[skill] |= self.implied[skill]

    def _derive_by_support(self) -> None:
        # Later rules ask only whether skills at Understand are known, so `_known` can stand.
        self.by_support = [0] * len(self.graph)
        for position, skill in enumerate(self.graph.skills):
            if skill.level > UNDERSTAND and skill in self.graph.linked:
                understood = self.graph.index.get(Skill(skill.concept))
                if understood is not None:
                    students = self._known[understood] & self._supported(position)
                    self.by_support[position] = self._place(position, students)

    def _suspect_needs(self) -> None:
        self.suspected = [0] * len(self.graph)
        for skill, students in enumerate(self.gap):
            for need in self.graph.needs[skill] if students else ():
                self.suspected[need] |= self._place(need, students)
        self._doubted = _either(self._doubted, self.suspected)

    def _find_not_ready(self) -> None:
        graph = self.graph
        doubtful = _either(self.failed_jointly, self.suspected)
        blocking = list(self.gap)
        self.blocked = [0] * len(graph)
        self.unprepared = [0] * len(graph)
        for skill in graph.order:
            if not self.unplaced[skill]:
                continue
            self.blocked[skill] = self._place(skill, in_any(blocking, graph.requires[skill]))
            if students := in_all(doubtful, graph.needs[skill]):
                untested = ~in_any(self.tally.tested, graph.levels[skill])
                self.unprepared[skill] = self._place(skill, students & untested)
            blocking[skill] |= self.blocked[skill] | self.unprepared[skill]

    def _find_ready(self) -> None:
        self.ready = [
            unplaced and self._place(skill, self._supported(skill))
            for skill, unplaced in enumerate(self.unplaced)
        ]

    def _supported(self, skill: int) -> Cohort:
        prepared = in_all(self._known, self.graph.needs[skill])
        return prepared and prepared & ~in_any(self._doubted, self.graph.lower[skill])

    def _place(self, skill: int, students: Cohort) -> Cohort:
        """Those of the students who had no zone for the skill, and now have one."""
        placed = students & self.unplaced[skill]
        self.unplaced[skill] ^= placed
        return placed


def _either(first: list[Cohort], second: list[Cohort]) -> list[Cohort]:
    return list(map(or_, first, second, strict=True))
