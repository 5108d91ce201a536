"""Free parameters, item by item, by the rules of Baker, Corbett and Koedinger."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from knowzones.engine.actr.studies.study import Simulated
from knowzones.engine.actr.tally import ChunkUse, Usage


class Item(NamedTuple):
    name: str  # "production guess", "chunk fact-1" or ":egs".
    count: int  # type: ignore[assignment]  # The field's own word; tuple.count is not missed.
    reason: str
    by_rule: int  # Differs from `count` where the researcher has overruled the rule.


def free_parameters(entrant: Simulated, usages: Sequence[Usage]) -> list[Item]:
    """`usages` say what took part in runs of every condition, at several parameter values."""
    ruled = [*_productions(entrant, usages), *_chunks(entrant, usages), *_others(entrant)]
    return overrule_items(
        [Item(name, n, reason, n) for name, n, reason in ruled], entrant.overruled
    )


def overrule_items(ruled: Sequence[Item], overruled: Mapping[str, int]) -> list[Item]:
    names = {item.name for item in ruled}
    added = [Item(name, 0, "added by the study", 0) for name in overruled if name not in names]
    return [item._replace(count=overruled.get(item.name, item.count)) for item in (*ruled, *added)]


Ruling = tuple[str, int, str]


def _productions(entrant: Simulated, usages: Sequence[Usage]) -> Iterator[Ruling]:
    names = list(entrant.model.productions)
    contested = {name for usage in usages for name in usage.contested}
    matched = {name for usage in usages for name in usage.matched}
    companions: dict[str, frozenset[str]] = {}
    for usage in usages:
        for name, others in usage.companions.items():
            companions[name] = companions.get(name, others) & others
    varied = {name: _varied(entrant, name) - {"base-level"} for name in names}
    counted = [name for name in names if name in matched and (name in contested or varied[name])]

    def rule(name: str) -> tuple[int, str]:
        if name not in matched:
            return 0, "never matches in these conditions"
        if len(varied[name]) > 1:
            return len(varied[name]), f"its :{' and :'.join(sorted(varied[name]))} vary"
        if name in contested:
            return 1, "competes with another production"
        if varied[name]:
            return 1, f"its :{min(varied[name])} varies"
        if all(usage.fired.get(name, 0) >= usage.runs for usage in usages) and all(
            name in others for others in companions.values()
        ):
            return 0, "book-keeping: it fires in every run, with no rival"
        for other in counted:
            if other in companions.get(name, ()) and name in companions[other]:
                return 0, f"always fires together with {other}"
        counted.append(name)
        return 1, "fires in some runs and not in others"

    for name in names:
        yield f"production {name}", *rule(name)


def _chunks(entrant: Simulated, usages: Sequence[Usage]) -> Iterator[Ruling]:
    names = [name for name, chunk in entrant.model.chunks.items() if chunk.in_memory]
    names += sorted({name for usage in usages for name in usage.chunks} - set(names))
    made = {name for usage in usages for name in usage.made}
    for name in names:
        uses = [usage.chunks[name] for usage in usages if name in usage.chunks]
        use = ChunkUse(*map(sum, zip(ChunkUse(0, 0, 0, 0, 0), *uses, strict=True)))
        if use.competed:
            count, reason = 1, "competes with another chunk"
        elif use.failed:
            count, reason = 1, "can fail to be retrieved"
        elif use.spread:
            count, reason = 1, "spreads activation to a chunk that can be retrieved"
        elif use.candidate and "base-level" in _varied(entrant, name):
            count, reason = 1, "its base level varies"
        elif use.candidate:
            count, reason = 0, "tied to its request: it has no rival and never fails"
        else:
            count, reason = 0, "only storage: it is never retrieved and spreads nothing"
        yield f"chunk {name}", count, reason + ", and is made during a run" * (name in made)


def _others(entrant: Simulated) -> Iterator[Ruling]:
    for free in entrant.free:
        for parameter in free.parameters:
            if len(parameter.of) != 1:
                kind = "an association" if parameter.of else "a global parameter"
                yield str(parameter), 1, f"{kind} that varies"


def _varied(entrant: Simulated, name: str) -> set[str]:
    return {one.name for free in entrant.free for one in free.parameters if one.of == (name,)}
