"""The reason for a zone: in full for one student, or in words alone for the whole class."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, silent
from knowzones.engine.zones.assessment import Assessment
from knowzones.engine.zones.causes import Cause, Causes, Rule
from knowzones.engine.zones.cohorts import blocks, positions_in
from knowzones.engine.zones.evidence import Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.pieces import pieces_of
from knowzones.engine.zones.rules import Zoning
from knowzones.engine.zones.tally import Tally
from knowzones.engine.zones.vocabulary import Link, Skill, Zone
from knowzones.engine.zones.wording import Wording


class Piece(NamedTuple):
    question: Question
    position: int  # Of the question, in `Evidence.questions`.
    skill: Skill  # For a derived zone, the tested skill that it comes from.
    passed: bool
    points: float | None  # None for a tagged answer with no mark.
    tagged: bool


class Step(NamedTuple):
    """`skill` requires `required`: by `link`, or with none as a lower level of the same concept."""

    required: Skill
    skill: Skill
    link: Link | None


class Reason(NamedTuple):
    skill: Skill
    zone: Zone
    words: str
    pieces: tuple[Piece, ...]
    chain: tuple[Step, ...]  # From the evidence to this skill; on a gap, the contradiction's.
    contradiction: str


class Basis(NamedTuple):
    """`words[codes[student, skill]]` is a reason, with any contradiction. No words repeat."""

    codes: NDArray[np.int32]
    words: tuple[str, ...]


def explain(assessment: Assessment, student: int) -> list[Reason]:
    """A reason for each of `assessment.graph.skills`. `student` is a position in the evidence."""
    evidence, graph = assessment.evidence, assessment.graph
    points = evidence.points[student].tolist()
    zoning = _zoning(assessment, slice(student, student + 1))
    traced = Causes(zoning)
    causes = [next(traced.of(skill))[0] for skill in range(len(graph))]
    asked, tagged = zoning.tally.pieces.question.tolist(), zoning.tally.pieces.tagged.tolist()

    @cache
    def pieces(skill: int) -> tuple[Piece, ...]:
        found = []
        for row, passed, _, _ in zoning.tally.counted[skill]:
            at = asked[row]
            mark = None if isnan(points[at]) else points[at]
            question = evidence.questions[at]
            found.append(Piece(question, at, graph.skills[skill], bool(passed), mark, tagged[row]))
        if found:
            return tuple(found)
        grounds = _grounds(graph, skill, causes[skill])
        by_piece = {id(piece): piece for ground in grounds for piece in pieces(ground)}
        return tuple(by_piece.values())

    @cache
    def step(one: int, other: int) -> Step:
        required, skill = (one, other) if one in graph.requires[other] else (other, one)
        return Step(graph.skills[required], graph.skills[skill], graph.needs[skill].get(required))

    def chain(skill: int) -> tuple[Step, ...]:
        cause = causes[skill]
        if cause.trail is None:
            return tuple([step(ground, skill) for ground in _grounds(graph, skill, cause)])
        steps = tuple([step(*pair) for pair in pairwise(cause.trail.skills)])
        return steps if cause.trail.answer else chain(cause.trail.skills[0]) + steps

    wording, zones = Wording(evidence, graph), list(Zone)
    return [
        Reason(
            graph.skills[skill],
            zones[zone],
            wording.reason(skill, cause),
            pieces(skill),
            chain(skill),
            wording.contradiction(cause),
        )
        for skill, (zone, cause) in enumerate(zip(zoning.zones()[0].tolist(), causes, strict=True))
    ]


def basis(
    assessment: Assessment, progress: Progress = silent, skills: Sequence[int] | None = None
) -> Basis:
    """Every student's reasons, for `skills` or for all.

    The work grows with the distinct reasons, not with the cells.
    """
    skills = range(len(assessment.graph)) if skills is None else skills
    wording = Wording(assessment.evidence, assessment.graph)
    codes = np.empty((len(skills), len(assessment.zones)), np.int32)
    words: dict[str, int] = {}
    worded: list[dict[Cause, int]] = [{} for _ in codes]
    for block in blocks(len(assessment.zones)):
        progress(block.start / len(assessment.zones), "Wording reasons")
        causes = Causes(_zoning(assessment, block))
        for row, skill, code_of in zip(codes, skills, worded, strict=True):
            found, cohorts = [], []
            for cause, students in causes.of(skill):
                code = code_of.get(cause)
                if code is None:
                    code = words.setdefault(wording.basis(skill, cause), len(words))
                    code_of[cause] = code
                found.append(code)
                cohorts.append(students)
            row[block] = np.take(found, positions_in(cohorts, block.stop - block.start))
    return Basis(codes.T, tuple(words))


_BY_NEEDS = (Rule.BY_SUPPORT, Rule.UNPREPARED, Rule.READY)


def _zoning(assessment: Assessment, students: slice) -> Zoning:
    pieces = pieces_of(assessment.evidence, assessment.graph, students)
    return Zoning(assessment.graph, Tally(pieces, len(assessment.graph)))


def _grounds(graph: SkillGraph, skill: int, cause: Cause) -> list[int]:
    """The other skills whose evidence a cause rests on."""
    if cause.trail:
        return [cause.trail.skills[0]]
    grounds = dict.fromkeys(graph.needs[skill] if cause.rule in _BY_NEEDS else ())
    if cause.rule is Rule.BY_SUPPORT:
        grounds[graph.index[Skill(graph.skills[skill].concept)]] = None
    return list(grounds)
