"""Why each student has each zone, as small values that students with the same story share."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from knowzones.engine.zones.cohorts import Cohort
from knowzones.engine.zones.rules import Zoning


class Rule(Enum):
    VERIFIED = auto()
    GAP = auto()
    MIXED = auto()
    FAILED_JOINTLY = auto()
    IMPLIED = auto()
    BY_SUPPORT = auto()
    SUSPECTED = auto()
    BLOCKED = auto()
    UNPREPARED = auto()
    READY = auto()
    NONE = auto()


Citation = tuple[int, bool]  # A question's position, and whether the piece is a tag on it.


class Trail(NamedTuple):
    """Skills from the one that has the evidence to the one explained, each linked to the next."""

    skills: tuple[int, ...]
    answer: Citation | None  # None where the first skill is itself only unprepared.


class Record(NamedTuple):
    """A student's own pieces on a skill."""

    passed: tuple[Citation, ...] = ()
    singled_out: tuple[Citation, ...] = ()
    failed_jointly: tuple[Citation, ...] = ()


class Cause(NamedTuple):
    rule: Rule
    record: Record = Record()
    trail: Trail | None = None  # On a gap, the trail that contradicts it.


Trails = list[tuple[Trail, Cohort]]


class Causes:
    """Retraces a zoning. Where several trails lead to a skill, the shortest is told."""

    def __init__(self, zoning: Zoning) -> None:
        self._zoning = zoning
        graph, pieces = zoning.graph, zoning.tally.pieces
        self._citations = list(zip(pieces.question.tolist(), pieces.tagged.tolist(), strict=True))

        self._known: list[Trails] = [[] for _ in graph.skills]
        self._implied: list[Trails] = [[] for _ in graph.skills]
        for skill in reversed(graph.order):
            above = (self._known[other] for other in graph.required_by[skill])
            self._implied[skill] = _extend(above, skill, zoning.implied[skill])
            self._known[skill] = self._start(skill, zoning.verified[skill]) + self._implied[skill]

        self._gaps = [self._start(skill, gap, failed=True) for skill, gap in enumerate(zoning.gap)]
        self._blocked: list[Trails] = [[] for _ in graph.skills]
        blocking = [list(trails) for trails in self._gaps]
        for skill in graph.order:
            below = (blocking[other] for other in graph.requires[skill])
            self._blocked[skill] = _extend(below, skill, zoning.blocked[skill])
            blocking[skill] += self._blocked[skill]
            if unprepared := zoning.unprepared[skill]:
                blocking[skill].append((Trail((skill,), None), unprepared))

    def of(self, skill: int) -> Iterator[tuple[Cause, Cohort]]:
        """The skill's causes, each with its students. Every student has exactly one."""
        zoning, graph = self._zoning, self._zoning.graph
        if zoning.tally.tested[skill]:
            yield from self._own(skill)
        for trail, students in self._implied[skill]:
            yield Cause(Rule.IMPLIED, trail=trail), students
        for trail, students in self._blocked[skill]:
            yield Cause(Rule.BLOCKED, trail=trail), students
        if suspected := zoning.suspected[skill]:
            above = graph.required_by[skill]
            gaps = (self._gaps[other] for other in above if skill in graph.needs[other])
            for trail, students in _extend(gaps, skill, suspected):
                yield Cause(Rule.SUSPECTED, trail=trail), students
        for rule, students in (
            (Rule.BY_SUPPORT, zoning.by_support[skill]),
            (Rule.UNPREPARED, zoning.unprepared[skill]),
            (Rule.READY, zoning.ready[skill]),
            (Rule.NONE, zoning.unplaced[skill]),
        ):
            if students:
                yield Cause(rule), students

    def _own(self, skill: int) -> Iterator[tuple[Cause, Cohort]]:
        zoning = self._zoning
        contradicted = zoning.contradicted[skill]
        above = (self._known[other] for other in zoning.graph.required_by[skill])
        contradictions = _extend(above, skill, contradicted)
        for record, students in self._records(skill):
            # The record alone decides the zone, so one of its students speaks for all.
            if students & zoning.verified[skill]:
                yield Cause(Rule.VERIFIED, record), students
            elif students & zoning.mixed[skill]:
                yield Cause(Rule.MIXED, record), students
            elif students & zoning.failed_jointly[skill]:
                yield Cause(Rule.FAILED_JOINTLY, record), students
            else:
                if plain := students & ~contradicted:
                    yield Cause(Rule.GAP, record), plain
                for trail, reached in contradictions:
                    if students & reached:
                        yield Cause(Rule.GAP, record, trail), students & reached

    def _records(self, skill: int) -> list[tuple[Record, Cohort]]:
        """The tested students, split by one piece after another."""
        tally = self._zoning.tally
        groups: list[tuple[tuple[tuple[Citation, ...], ...], Cohort]]
        groups = [(((), (), ()), tally.tested[skill])]
        for piece, passed, failed, singled_out in tally.counted[skill]:
            cited = (self._citations[piece],)
            jointly, without = failed ^ singled_out, ~(passed | failed)
            split = []
            for record, students in groups:
                passes, singles, joints = record
                if part := students & without:
                    split.append((record, part))
                if part := students & passed:
                    split.append(((passes + cited, singles, joints), part))
                if part := students & singled_out:
                    split.append(((passes, singles + cited, joints), part))
                if part := students & jointly:
                    split.append(((passes, singles, joints + cited), part))
            groups = split
        return [(Record(*record), students) for record, students in groups]

    def _start(self, skill: int, students: Cohort, *, failed: bool = False) -> Trails:
        """Trails from each student's first pass, or first failure that singles the skill out."""
        trails = []
        for counted in self._zoning.tally.counted[skill] if students else ():
            if cited := students & (counted.singled_out if failed else counted.passed):
                trails.append((Trail((skill,), self._citations[counted.piece]), cited))
                students ^= cited
        return trails


def _extend(neighbours: Iterable[Trails], skill: int, students: Cohort) -> Trails:
    """For each of the students, their shortest trail to a neighbour, continued to the skill."""
    if not students:
        return []
    extended = []
    candidates = [each for trails in neighbours for each in trails if each[1] & students]
    for trail, reached in sorted(candidates, key=lambda each: len(each[0].skills)):
        if taken := students & reached:
            extended.append((Trail((*trail.skills, skill), trail.answer), taken))
            students ^= taken
    return extended
