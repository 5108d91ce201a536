"""How much a perfect student's answers would show, and the questions that show the most."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, silent
from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.rules import zones_of
from knowzones.engine.zones.sampling import question_names
from knowzones.engine.zones.vocabulary import Zone
from knowzones.errors import InputError

REACHED = (Zone.VKS, Zone.DKS, Zone.PKS)
AT_ONCE = 400  # Questions tried together, at a cost of its square.
MOST_PASSES = 3  # Of exchanging questions; later ones seldom gain.


class Reach(NamedTuple):
    level: int
    verified: int
    derived: int
    potential: int
    footprint: int
    skills: int  # In the whole course.


class Choice(NamedTuple):
    position: int  # Among the bank's questions.
    question: str
    skills: str
    adds: int
    footprint: int  # With the questions before it.


class Bank:
    """A course's questions and links. Its marks are not read."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = replace(evidence, tags=evidence.tags[:0])
        self.graph = SkillGraph.of(evidence)
        self._plain = [Question(each.name, each.skills) for each in evidence.questions]

    def zones(self, exam: Sequence[int]) -> NDArray[np.uint8]:
        """Each skill's zone for a student who passes these questions and is asked no others."""
        return self._zones(exam[:-1], exam[-1:])[0] if exam else np.zeros(len(self.graph), np.uint8)

    def footprint(self, exam: Sequence[int]) -> list[Reach]:
        zones, found = self.zones(exam), []
        levels = np.array([skill.level for skill in self.graph.skills])
        for level in np.unique(levels).tolist():
            here = zones[levels == level]
            verified, derived, potential = (int((here == zone).sum()) for zone in REACHED)
            total = verified + derived + potential
            found.append(Reach(level, verified, derived, potential, total, len(here)))
        return found

    def best(self, among: Sequence[int], count: int, progress: Progress = silent) -> list[Choice]:
        """Greedy choice, then single exchanges for as long as they gain."""
        if not 1 <= count <= len(among):
            raise InputError(f"choose from 1 to {len(among):,} questions, not {count:,}")
        chosen: list[int] = []
        while len(chosen) < count:
            progress(len(chosen) / count / 2, "Choosing questions")
            chosen.append(self._next(chosen, among)[0])
        for done in range(MOST_PASSES):
            progress(0.5 + done / MOST_PASSES / 2, "Trying exchanges")
            before = set(chosen)
            for _ in range(count):
                # The question that leaves is offered first, so it comes back unless it is beaten.
                leaving = chosen.pop(0)
                chosen.append(self._next(chosen, [leaving, *among])[0])
            if set(chosen) == before:
                break
        return self._ranked(chosen)

    def fewest(
        self, among: Sequence[int], target: int, progress: Progress = silent
    ) -> list[Choice]:
        """Few questions whose footprint is at least `target`."""
        most = int(np.isin(self.zones(among), REACHED).sum())
        if not 1 <= target <= most:
            raise InputError(f"these questions reach a footprint of 1 to {most:,}, not {target:,}")
        chosen: list[int] = []
        reached = 0
        while reached < target:
            progress(reached / target, "Choosing questions")
            question, reached = self._next(chosen, among)
            chosen.append(question)
        choices = self._ranked(chosen)
        while len(choices) > 1:
            fewer = self.best(among, len(choices) - 1)
            if fewer[-1].footprint < target:
                break
            choices = fewer
        return choices

    def _ranked(self, exam: Sequence[int]) -> list[Choice]:
        """The question that adds most comes first."""
        names, among = question_names(self.evidence), sorted(exam)
        choices: list[Choice] = []
        for _ in exam:
            at, reached = self._next([choice.position for choice in choices], among)
            skills = ", ".join(map(str, self.evidence.questions[at].skills))
            adds = reached - (choices[-1].footprint if choices else 0)
            choices.append(Choice(at, names[at], skills, adds, reached))
        return choices

    def _next(self, chosen: Sequence[int], among: Sequence[int]) -> tuple[int, int]:
        """The best question to add, and the footprint then. Ties go to the firmer evidence."""
        taken = set(chosen)
        others = [at for at in dict.fromkeys(among) if at not in taken]
        batches = (others[at : at + AT_ONCE] for at in range(0, len(others), AT_ONCE))
        zones = np.concatenate([self._zones(chosen, batch) for batch in batches])
        verified, known, reached = np.cumsum([(zones == z.value).sum(axis=1) for z in REACHED], 0)
        best = np.lexsort((-verified, -known, -reached))[0]
        return others[best], int(reached[best])

    def _zones(self, chosen: Sequence[int], others: Sequence[int]) -> NDArray[np.uint8]:
        """One imagined student for each of `others`, who passes it and all that are `chosen`."""
        questions = tuple(self._plain[at] for at in (*chosen, *others))
        points = np.full((len(others), len(questions)), np.nan)
        points[:, : len(chosen)] = 1
        np.fill_diagonal(points[:, len(chosen) :], 1)
        imagined = replace(self.evidence, students=("",) * len(others), questions=questions)
        return zones_of(replace(imagined, points=points), self.graph)
