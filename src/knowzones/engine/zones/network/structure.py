"""Which unknowns a course's network has, and what each of them and each answer depends on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.cohorts import in_any
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.vocabulary import Skill

# How ready a student is for a skill or a question: how many of its parents they lack.
READY, ONE_SHORT, UNREADY = range(3)


class Kind(IntEnum):
    """What a rule gives the chance of. Rules of one kind learn from each other."""

    SKILL = 0
    EARLIER = 1  # Knowing a skill at an older exam, given whether it is known at the next.
    MARK = 2
    TAG = 3


Sitting = tuple[Skill, int]  # A skill, and an exam in which someone has evidence on it.


@dataclass(frozen=True, eq=False)
class Structure:
    """Nodes are the unknowns, each after its parents. Items are the marks, then the tags.

    There is a rule for each node and then each item, and a factor for each node and then each
    group. Items with the same parents form one group: apart, they would make a loop. Any copies of
    items come last, and share their originals' rules.
    """

    parents: list[tuple[int, ...]]  # For each factor.
    nodes: int
    observed: int  # The first nodes. The rest have no question below them.
    skill_nodes: NDArray[np.intp]  # For each skill of the graph, the node of knowing it now.
    groups: NDArray[np.intp]  # For each item.
    originals: NDArray[np.intp]  # For each item: itself, or the one that it is a copy of.
    first_tags: NDArray[np.intp]  # For each question, the item of a tag on its first skill.
    kinds: NDArray[np.intp]  # For each rule.
    names: list[tuple[object, ...]]  # For each rule; the same in any order of the skills.

    @classmethod
    def of(cls, evidence: Evidence, graph: SkillGraph, sittings: frozenset[Sitting]) -> Structure:
        questions = evidence.questions
        tested = {graph.index[skill] for question in questions for skill in question.skills}
        ancestors = _ancestors(graph)
        requires = [_topmost(required, ancestors) for required in graph.requires]
        below = in_any(ancestors, tested) | sum(1 << position for position in tested)
        first = [position for position in graph.order if below >> position & 1]
        last = [position for position in graph.order if not below >> position & 1]

        exams: dict[Skill, list[int]] = {}
        for skill, exam in sorted(sittings, reverse=True):
            exams.setdefault(skill, []).append(exam)
        now = len(evidence.exams)
        needs: dict[Sitting, list[Sitting]] = {}

        def add(positions: list[int]) -> None:
            for at in positions:
                needs[graph.skills[at], now] = [(graph.skills[each], now) for each in requires[at]]

        add(first)
        for skill, newest_first in exams.items():
            for later, exam in pairwise([now, *newest_first[1:]]):
                needs[skill, exam] = [(skill, later)]
        observed = len(needs)
        add(last)
        node = {sitting: at for at, sitting in enumerate(needs)}

        def node_at(skill: Skill, exam: int) -> int:
            return node.get((skill, exam), node[skill, now])

        asked = [[node_at(skill, each.exam) for skill in each.skills] for each in questions]
        items = []
        for question in questions:
            topmost = _topmost([graph.index[skill] for skill in question.skills], ancestors)
            items.append(tuple(sorted(node_at(graph.skills[at], question.exam) for at in topmost)))
        items += [(one,) for on in asked for one in on]
        group = {parents: at for at, parents in enumerate(dict.fromkeys(items))}
        kinds = [Kind.SKILL if exam == now else Kind.EARLIER for _, exam in node]
        kinds += [Kind.MARK] * len(asked) + [Kind.TAG] * (len(items) - len(asked))
        return cls(
            parents=[*(tuple(node[each] for each in on) for on in needs.values()), *group],
            nodes=len(node),
            observed=observed,
            skill_nodes=np.array([node[skill, now] for skill in graph.skills], np.intp),
            groups=np.array([group[parents] for parents in items], np.intp),
            originals=np.arange(len(items)),
            first_tags=np.cumsum([len(asked), *map(len, asked)])[:-1],
            kinds=np.array(kinds, np.intp),
            names=[
                *((*skill, exam) for skill, exam in node),
                *((at,) for at in range(len(asked))),
                *((at, place) for at, on in enumerate(asked) for place in range(len(on))),
            ],
        )

    def with_copies(self, copies: Sequence[tuple[int, tuple[int, ...]]]) -> Structure:
        """Each is an item, and as many parents as it has."""
        group = {parents: at for at, parents in enumerate(self.parents[self.nodes :])}
        groups = [group.setdefault(parents, len(group)) for _, parents in copies]
        return replace(
            self,
            parents=[*self.parents[: self.nodes], *group],
            groups=np.array([*self.groups, *groups], np.intp),
            originals=np.array([*self.originals, *(item for item, _ in copies)], np.intp),
        )

    def parents_of(self, item: int) -> tuple[int, ...]:
        return self.parents[self.nodes + int(self.groups[item])]

    def rows_in(self, names: Iterable[Sequence[object]]) -> list[int]:
        """For each rule, where its name stands among `names`."""
        rows = {tuple(name): row for row, name in enumerate(names)}
        return [rows[name] for name in self.names]

    @cached_property
    def widths(self) -> NDArray[np.intp]:
        """For each rule, its number of parents."""
        counts = np.array([len(parents) for parents in self.parents], np.intp)
        widths = np.concatenate([counts[: self.nodes], counts[self.nodes + self.groups]])
        return widths[: len(self.kinds)]


def sittings_of(evidence: Evidence) -> frozenset[Sitting]:
    marked = np.flatnonzero(~np.isnan(evidence.points).all(axis=0))
    answered = (evidence.questions[at] for at in np.union1d(marked, evidence.tags["question"]))
    return frozenset((skill, question.exam) for question in answered for skill in question.skills)


def _ancestors(graph: SkillGraph) -> list[int]:
    """For each skill, a bit for every skill that it requires, however remotely."""
    ancestors = [0] * len(graph)
    for skill in graph.order:
        for required in graph.requires[skill]:
            ancestors[skill] |= ancestors[required] | 1 << required
    return ancestors


def _topmost(skills: Sequence[int], ancestors: list[int]) -> list[int]:
    """Those that none of the others requires.

    The rest already bear on them through links. Counted a second time, they would make the
    shortest of loops, on which propagation goes far wrong.
    """
    implied = in_any(ancestors, skills)
    return [skill for skill in dict.fromkeys(skills) if not implied >> skill & 1]
