"""Signs that a file was written for an ACT-R older than 7, where it would behave differently."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from knowzones.engine.actr.model import Clause, Model
from knowzones.formats.actr.chunks import Types

_CHOOSE = "If it was written for ACT-R 5 or 6, choose that version."


def signs_of_age(model: Model, types: Types, given: Collection[str]) -> Iterator[str]:
    """`given` names the global parameters that the file sets."""
    if model.settings["mas"] is not None and "ga" not in given:
        yield (
            "The model sets :mas but not :ga, so the goal spreads no activation: :ga is 0 in "
            f"ACT-R 7, and was 1 before. {_CHOOSE}"
        )
    shapes = _shapes(model, types)
    for production in model.productions.values():
        requests = [a for a in production.actions if (a.sign, a.buffer) == ("+", "retrieval")]
        for clause in (*production.conditions, *requests):
            place = "memory" if clause.sign == "+" else clause.buffer
            if other := _confusable(clause, shapes[place], model):
                yield (
                    f"Line {clause.line}: in ACT-R 7 isa tests nothing, so isa {clause.isa} in "
                    f"{production.name} may also match a chunk of type {other}. {_CHOOSE}"
                )
                return


def _shapes(model: Model, types: Types) -> dict[str, dict[str, set[str]]]:
    """For memory and each buffer, the types that get there and the slots that they can fill."""
    shapes: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
    for chunk in model.chunks.values():
        if chunk.in_memory and chunk.isa:
            shapes["memory"].setdefault(chunk.isa, set()).update(chunk.slots)
    arrivals = [(buffer, model.chunks[name].isa) for buffer, name in model.start.items()]
    for production in model.productions.values():
        arrivals += [(a.buffer, a.isa) for a in production.actions if a.sign == "+"]
    for buffer, isa in dict.fromkeys(arrivals):
        if isa:
            shapes[buffer][isa] = set(types.defaults[isa])
            if buffer != "retrieval" and (buffer, isa) in arrivals[len(model.start) :]:
                shapes["memory"].setdefault(isa, set()).update(types.defaults[isa])
    return shapes


def _confusable(clause: Clause, shapes: dict[str, set[str]], model: Model) -> str:
    if clause.isa in ("", "chunk"):
        return ""
    needed = {
        slot.name
        for slot in clause.slots
        if slot.name[0] not in ":=" and (slot.term is None) == (slot.relation == "-")
    }
    others = (isa for isa in shapes if clause.isa not in model.types[isa])
    return next((isa for isa in others if needed <= shapes[isa]), "")
