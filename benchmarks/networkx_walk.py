"""The baseline for the zone rules: a NetworkX walk for each student, as one would first write it.

The graph and its look-ups are built once, and each walk visits only the skills that it reaches.
It reads one exam with no tags, which is less than the engine does.
"""

from collections import Counter
from math import isnan

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.vocabulary import Skill, Zone

VKS, VNS, DKS, DNS, PKS, PNS, MIXED = (
    Zone[name].value for name in ("VKS", "VNS", "DKS", "DNS", "PKS", "PNS", "MIXED")
)


class Walk:
    def __init__(self, evidence: Evidence, skills: tuple[Skill, ...]) -> None:
        self.evidence = evidence
        node = {skill: number for number, skill in enumerate(skills)}
        self.tested = [[node[skill] for skill in each.skills] for each in evidence.questions]
        levels: dict[str, list[Skill]] = {}
        for skill in skills:
            levels.setdefault(skill.concept, []).append(skill)

        self.levels = [{node[other] for other in levels[skill.concept]} for skill in skills]
        self.lower = [
            {node[other] for other in levels[skill.concept] if other.level < skill.level}
            for skill in skills
        ]
        self.needs: list[set[int]] = [set() for _ in skills]
        self.understood = {}
        for prerequisite, concept, level in evidence.links:
            for skill in levels[concept]:
                if level <= skill.level:
                    self.needs[node[skill]].add(node[Skill(prerequisite)])
            if level > 2 and Skill(concept) in node:
                self.understood[node[Skill(concept, level)]] = node[Skill(concept)]
        self.graph = nx.DiGraph(
            {skill: list(self.needs[skill] | self.lower[skill]) for skill in node.values()}
        )

    def zones(self) -> NDArray[np.uint8]:
        zones = np.zeros((len(self.evidence.students), len(self.graph)), np.uint8)
        for row, points in zip(zones, self.evidence.points, strict=True):
            zone = self.own_zones(points.tolist())
            self.derive(zone)
            row[list(zone)] = list(zone.values())
        return zones

    def own_zones(self, points: list[float]) -> dict[int, int]:
        passed, failed = [], []
        for question, skills, mark in zip(
            self.evidence.questions, self.tested, points, strict=True
        ):
            if not isnan(mark):
                (passed if mark / question.maximum >= question.pass_share else failed).append(
                    skills
                )
        passes = Counter(skill for skills in passed for skill in skills)
        pieces = Counter(skill for skills in passed + failed for skill in skills)
        share = {skill: passes.get(skill, 0) / count for skill, count in pieces.items()}
        singled_out: Counter[int] = Counter()
        for skills in failed:
            weakest, *others = sorted(skills, key=share.__getitem__)
            if not others or share[weakest] < share[others[0]]:
                singled_out[weakest] += 1

        zone = {}
        for skill in pieces:
            if share[skill] > 0.5:
                zone[skill] = VKS
            elif singled_out[skill] > passes[skill]:
                zone[skill] = VNS
            else:
                zone[skill] = MIXED if passes[skill] else DNS
        return zone

    def derive(self, zone: dict[int, int]) -> None:
        def having(*wanted: int) -> set[int]:
            return {skill for skill, found in zone.items() if found in wanted}

        def spread(start: set[int], *, down: bool) -> None:
            neighbours = self.graph.successors if down else self.graph.predecessors
            stack = list(start)
            while stack:
                for skill in neighbours(stack.pop()):
                    if skill not in zone:
                        zone[skill] = DKS if down else PNS
                        stack.append(skill)

        def supported(skill: int) -> bool:
            needs = self.needs[skill]
            return bool(needs) and needs <= known and doubted.isdisjoint(self.lower[skill])

        tested, gaps = set(zone), having(VNS)
        spread(having(VKS), down=True)
        known, doubted = having(VKS, DKS), having(VNS, DNS, MIXED)
        for skill, understood in self.understood.items():
            if skill not in zone and understood in known and supported(skill):
                zone[skill] = DKS
        for skill in gaps:
            for need in self.needs[skill]:
                zone.setdefault(need, DNS)
        suspected = having(DNS)
        doubted |= suspected
        for skill, needs in enumerate(self.needs):
            untested = skill not in zone and tested.isdisjoint(self.levels[skill])
            if untested and needs and needs <= suspected:
                zone[skill] = PNS
        spread(having(VNS, PNS), down=False)
        for skill in self.graph:
            if skill not in zone and supported(skill):
                zone[skill] = PKS
