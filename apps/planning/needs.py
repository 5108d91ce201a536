"""Which concepts to ask "what does this need?" about, and in what order."""

from collections import defaultdict
from typing import NamedTuple

from knowzones.engine.zones.vocabulary import Link, Zone

from ..courses.api import Course
from ..graphs.api import concepts_of, links_of
from ..inference.api import status_of


class TestedConcept(NamedTuple):
    id: int
    name: str
    verified: float | None  # The share of those assessed on it, at its weakest tested level.
    needs: list[Link]


def weakest_first(course: Course) -> list[TestedConcept]:
    """A link explains most where most students failed. Concepts with no marks come last."""
    levels, needs = defaultdict(set), defaultdict(list)
    tested = concepts_of(course).filter(tested_by__isnull=False)
    for pk, name, level in tested.values_list("pk", "name", "tested_by__level"):
        levels[pk, name].add(level)
    for link in links_of(course):
        needs[link.concept].append(link)
    shares = _verified_shares(course)
    concepts = []
    for (pk, name), own in levels.items():
        known = [shares[name, level] for level in own if (name, level) in shares]
        concepts.append(TestedConcept(pk, name, min(known, default=None), needs[name]))
    return sorted(concepts, key=lambda each: (each.verified is None, each.verified))


def _verified_shares(course: Course) -> dict[tuple[str, int], float]:
    result = status_of(course).result
    if not (result and result.student_ids):
        return {}
    counts = result.overview.skill_counts
    assessed = counts[:, [Zone.VKS, Zone.VNS, Zone.MIXED, Zone.DNS]].sum(axis=1)
    shares = zip(result.assessment.graph.skills, counts[:, Zone.VKS], assessed, strict=True)
    return {skill: float(verified / of) for skill, verified, of in shares if of}
