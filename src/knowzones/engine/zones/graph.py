"""A course's skills, and which of them requires which."""

from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter

from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.vocabulary import UNDERSTAND, Link, Skill
from knowzones.errors import InputError


def find_cycle(links: Iterable[Link]) -> list[str] | None:
    """Concepts that are their own prerequisites, in the links' direction: `["A", "B", "A"]`.

    A link asks only that its prerequisite be understood, so one above that level closes no cycle.
    """
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for link in links:
        if link.level <= UNDERSTAND:
            sorter.add(link.concept, link.prerequisite)
    try:
        sorter.prepare()
    except CycleError as error:
        return list(error.args[1])
    return None


class SkillGraph:
    """The skills that are tested or linked. Each list below is indexed by position in `skills`."""

    skills: tuple[Skill, ...]  # Concepts as first mentioned, each with its levels ascending.
    index: dict[Skill, int]
    levels: list[tuple[int, ...]]  # All the skills of the same concept, this one among them.
    lower: list[tuple[int, ...]]  # The same concept at lower levels, the nearest first.
    needs: list[dict[int, Link]]  # Each prerequisite, with the lowest link that asks for it.
    requires: list[tuple[int, ...]]  # `needs` and `lower` together.
    required_by: list[list[int]]
    linked: set[Skill]  # The skills with a link at exactly their level.
    order: tuple[int, ...]  # Every skill after all that it requires.

    def __init__(self, links: Sequence[Link], tested: Iterable[Skill] = ()) -> None:
        if cycle := find_cycle(links):
            raise InputError(f"these prerequisites form a cycle: {' → '.join(cycle)}")

        levels_of: dict[str, set[int]] = {}
        links_into: dict[str, list[Link]] = {}
        for concept, level in tested:
            levels_of.setdefault(concept, set()).add(level)
        for link in links:
            levels_of.setdefault(link.prerequisite, set()).add(UNDERSTAND)
            levels_of.setdefault(link.concept, set()).add(link.level)
        for link in sorted(links, key=lambda link: link.level):
            links_into.setdefault(link.concept, []).append(link)

        self.skills = tuple(
            Skill(concept, level)
            for concept, levels in levels_of.items()
            for level in sorted(levels)
        )
        self.index = {skill: position for position, skill in enumerate(self.skills)}
        self.linked = {Skill(link.concept, link.level) for link in links}
        self.levels, self.lower, self.needs, self.requires = [], [], [], []
        self.required_by = [[] for _ in self.skills]
        for position, (concept, level) in enumerate(self.skills):
            same = tuple(sorted(self.index[Skill(concept, other)] for other in levels_of[concept]))
            lower = tuple(range(position - 1, same[0] - 1, -1))
            needs: dict[int, Link] = {}
            for link in links_into.get(concept, ()):
                if link.level <= level:
                    needs.setdefault(self.index[Skill(link.prerequisite)], link)
            requires = tuple(dict.fromkeys((*needs, *lower)))
            self.levels.append(same)
            self.lower.append(lower)
            self.needs.append(needs)
            self.requires.append(requires)
            for required in requires:
                self.required_by[required].append(position)
        self.order = tuple(TopologicalSorter(dict(enumerate(self.requires))).static_order())

    @classmethod
    def of(cls, evidence: Evidence) -> SkillGraph:
        tested = (skill for question in evidence.questions for skill in question.skills)
        return cls(evidence.links, tested)

    def __len__(self) -> int:
        return len(self.skills)
