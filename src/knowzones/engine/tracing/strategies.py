"""Which candidates to fit next. A strategy keeps no state: it looks at those fitted so far."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from .models import Parameter
from .plan import MOST_CANDIDATES, Plan
from .splits import NONE, Parameterization, Split

LARGEST_ROUND = 256


@dataclass(frozen=True)
class Fitted:
    number: int
    parent: int | None
    splits: Parameterization
    rank: int  # 0 is the best so far.


Proposal = tuple[Parameterization, int | None]
"""A candidate, and the number of the one whose fit it starts from. With none it starts afresh."""
Strategy = Callable[[Plan, Sequence[Fitted]], list[Proposal]]


def uniform(plan: Plan, fitted: Sequence[Fitted]) -> list[Proposal]:
    """Each split on all parameters."""
    candidates = [
        plan.root | {p.name: columns for p in plan.varied if plan.allows(p, columns)}
        for columns in (NONE, *plan.by)
    ]
    candidates.sort(key=lambda splits: _size(plan, splits))
    return _new(((splits, None) for splits in candidates), fitted)


def exhaustive(plan: Plan, fitted: Sequence[Fitted]) -> list[Proposal]:
    return _next_in_size(plan, fitted, LARGEST_ROUND)


def size(plan: Plan, fitted: Sequence[Fitted]) -> list[Proposal]:
    """In order of size, until the best has held out against `plan.patience` larger ones."""
    since_best = len(fitted) - 1 - next((one.number for one in fitted if one.rank == 0), 0)
    return _next_in_size(
        plan, fitted, min(plan.patience - since_best, MOST_CANDIDATES - len(fitted))
    )


def greedy(plan: Plan, fitted: Sequence[Fitted]) -> list[Proposal]:
    """From the uniform candidates, by single changes to the best few, until none is left to try."""
    if not fitted:
        return uniform(plan, fitted)
    beam = sorted(fitted, key=lambda one: one.rank)[: plan.settings.beam]
    proposals = (
        _new(_combinations(beam[0], fitted), fitted)
        or _new((move for one in beam for move in _moves(plan, one, _near)), fitted)
        or _new(_moves(plan, beam[0], _far), fitted)
    )
    return proposals[: MOST_CANDIDATES - len(fitted)]


PROPOSERS: dict[str, Strategy] = {
    strategy.__name__: strategy for strategy in (greedy, uniform, size, exhaustive)
}


def _near(plan: Plan, parameter: Parameter, split: Split) -> list[Split]:
    """A given split, one column more or fewer, or the model's constant."""
    near: list[Split] = [NONE, *plan.by]
    if isinstance(split, tuple) and split:
        near += plan.products(split)
        near += [tuple(column for column in split if column != gone) for gone in split]
    return near if parameter.constant is None else [*near, float(parameter.constant)]


def _far(plan: Plan, parameter: Parameter, split: Split) -> list[Split]:
    """Every product of two given splits, as a pair can matter where neither does alone."""
    return [columns for first in plan.by for columns in plan.products(first)]


def _moves(
    plan: Plan, origin: Fitted, reach: Callable[[Plan, Parameter, Split], list[Split]]
) -> Iterator[Proposal]:
    """Changes to one parameter, or to all the cases of one role together."""
    for parameter in plan.open:
        role = [other.name for other in plan.open if other.role == parameter.role]
        for split in reach(plan, parameter, origin.splits[parameter.name]):
            if not isinstance(split, tuple) or plan.allows(parameter, split):
                yield origin.splits | {parameter.name: split}, origin.number
                if parameter.name == role[0]:
                    yield origin.splits | dict.fromkeys(role, split), origin.number


def _combinations(best: Fitted, fitted: Sequence[Fitted]) -> Iterator[Proposal]:
    """Adds to the best change the others that improved on its parent, which saves many rounds."""
    if best.parent is None:
        return
    parent, splits = fitted[best.parent], best.splits
    better = [one for one in fitted if one.parent == parent.number and one.rank < parent.rank]
    for sibling in sorted(better, key=lambda one: one.rank):
        change = {n: split for n, split in sibling.splits.items() if split != parent.splits[n]}
        if all(splits[name] == parent.splits[name] for name in change):
            splits = splits | change
            yield splits, best.number


def _next_in_size(plan: Plan, fitted: Sequence[Fitted], count: int) -> list[Proposal]:
    if not fitted:
        return [(plan.root, None)]
    upcoming = islice(_in_order_of_size(plan), len(fitted), len(fitted) + max(count, 0))
    return [(splits, 0) for splits in upcoming]


def _in_order_of_size(plan: Plan) -> Iterator[Parameterization]:
    """Lazily, since there may be billions."""
    names = [parameter.name for parameter in plan.varied]
    ladders = [
        sorted((plan.training.size(parameter, split), split) for split in plan.choices(parameter))
        for parameter in plan.varied
    ]
    frontier = [(0, (0,) * len(ladders), 0)]
    while frontier:
        total, rungs, last_raised = heapq.heappop(frontier)
        yield plan.root | {n: own[r][1] for n, own, r in zip(names, ladders, rungs, strict=True)}
        for at in range(last_raised, len(ladders)):  # Never an earlier one: each is reached once.
            if (rung := rungs[at] + 1) < len(ladders[at]):
                larger = total + ladders[at][rung][0] - ladders[at][rung - 1][0]
                heapq.heappush(frontier, (larger, (*rungs[:at], rung, *rungs[at + 1 :]), at))


def _size(plan: Plan, splits: Parameterization) -> int:
    return sum(plan.training.size(p, splits[p.name]) for p in plan.model.parameters)


def _new(proposals: Iterable[Proposal], fitted: Sequence[Fitted]) -> list[Proposal]:
    seen, new = {tuple(one.splits.values()) for one in fitted}, []
    for splits, parent in proposals:
        if (key := tuple(splits.values())) not in seen:
            seen.add(key)
            new.append((splits, parent))
    return new
