"""Reading the kernel's log: as the trace of one run, and as what took part in many."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from knowzones.engine.actr import tables as t
from knowzones.engine.actr.compiler import Program
from knowzones.engine.actr.model import Term, Text, Variable, label
from knowzones.engine.actr.tally import ChunkUse, Event, Usage

BUFFER_NAMES = {row: name.upper() for name, row in t.BUFFER_ROWS.items()}
MODULES = {t.RETRIEVAL: "declarative", t.IMAGINAL: "imaginal", t.GOAL: "goal"}


class Entry(NamedTuple):
    time: int
    amount: float
    kind: int
    first: int
    second: int


class _Names:
    """What the rows of one run are called. Feed it each entry before asking about that entry."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.made: dict[int, str] = {}
        self.slots = ""  # Of the chunk that the last entry was about.
        self._pending: list[str] = []
        self._count: Counter[int] = Counter()

    def __getitem__(self, row: int) -> str:
        if row in BUFFER_NAMES or row in self.made:
            return self.made.get(row) or f"{BUFFER_NAMES[row]}-CHUNK0"
        value = self.program.values[row] if row < len(self.program.values) else "?"
        return f'"{value.text}"' if isinstance(value, Text) else label(value).upper()

    def feed(self, entry: Entry) -> None:
        if entry.kind == t.SLOT:
            if entry.first < len(self.program.named_slots):
                self._pending.append(f"{self.program.slots[entry.first]} {self[entry.second]}")
        elif entry.kind == t.NAMED:
            self.made[entry.first] = f"{self[entry.second]}-{self._count[entry.second]}"
            self._count[entry.second] += 1
        else:
            self.slots, self._pending = " ".join(self._pending).lower(), []


def narrate(program: Program, log: Sequence[Entry]) -> Iterator[Event]:
    """In the words of ACT-R's own trace, with the noisy values behind each choice."""
    names, bound, rivals = _Names(program), dict[Term, str](), 0
    subsymbolic = program.model.settings["esc"]
    for entry in log:
        names.feed(entry)
        time, amount, kind, first, second = entry
        module, text, detail = "procedural", "", False
        match kind:
            case t.RESOLVING:
                text, rivals = "CONFLICT-RESOLUTION", 0
            case t.MATCHED:
                rivals += 1
                name = program.productions[first].name.upper()
                text, detail = f"{name} matches with utility {amount:.3f}", True
            case t.SELECTED if first >= 0:
                text = f"PRODUCTION-SELECTED {program.productions[first].name.upper()}"
            case t.SELECTED if rivals:
                text, detail = f"None reaches the utility threshold of {amount:g}", True
            case t.BOUND:
                bound[program.variables[first]] = names[second]
            case t.FIRED:
                production = program.productions[first]
                yield Event(time / 1000, module, f"PRODUCTION-FIRED {production.name.upper()}")
                for output in production.outputs:
                    yield Event(time / 1000, "output", _printed(output, bound))
            case t.MODIFIED:
                module, text = MODULES[first], f"MOD-BUFFER-CHUNK {BUFFER_NAMES[first]}"
                text += f" ({names.slots})"
            case t.PLACED:
                module, text = MODULES[first], f"SET-BUFFER-CHUNK {BUFFER_NAMES[first]}"
                text += f" {names[second]} ({names.slots})" if second else f" ({names.slots})"
            case t.CLEARED:
                text = f"CLEAR-BUFFER {BUFFER_NAMES[first]}"
            case t.STORED:
                module, text, detail = "declarative", f"{names[second]} is added to memory", True
            case t.MERGED:
                module, text, detail = "declarative", f"It merges with {names[second]}", True
            case t.SEARCHING:
                module, text = "declarative", "START-RETRIEVAL"
            case t.SPREAD:
                text = f"{names[first]} spreads {amount:.3f} to {names[second]}"
                module, detail = "declarative", True
            case t.CANDIDATE:
                module, text, detail = "declarative", f"{names[first]} matches", True
                text += f" with activation {amount:.3f}" if subsymbolic else ""
            case t.CHOSEN if not first:
                module, text, detail = "declarative", "No chunk matches", True
                text += f" at the retrieval threshold of {amount:g} or above" if subsymbolic else ""
            case t.RETRIEVED:
                module = "declarative"
                text = f"RETRIEVED-CHUNK {names[first]}" if first else "RETRIEVAL-FAILURE"
            case t.IMAGINING:
                text = f"MODULE-{'' if first == t.IMAGINE else 'MOD-'}REQUEST IMAGINAL"
            case t.JAMMED:
                module, text = "imaginal", "The module is busy, so the request is ignored"
            case t.STOPPED:
                module, text = "------", "BREAK-EVENT Stopped by !stop!"
        if text:
            yield Event(time / 1000, module, text, detail)


def _printed(output: Sequence[Term], bound: dict[Term, str]) -> str:
    words = [bound[term] if isinstance(term, Variable) else label(term) for term in output]
    if not output or not isinstance(output[0], Text):
        return " ".join(words).upper()
    rest = iter(words[1:])
    filled = re.sub(r"~[\d,]*[asdf]", lambda _: next(rest, ""), words[0])
    return " ".join([filled.replace("~%", " ").strip(), *rest])


def usage(program: Program, logs: Iterable[tuple[Sequence[Entry], int]]) -> Usage:
    """Each log comes with the number of runs that it stands for."""
    rules = [production.name for production in program.productions]
    fired, contested, matched = Counter[str](), Counter[str](), Counter[str]()
    companions: dict[str, frozenset[str]] = {}
    parts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    made: set[str] = set()
    runs = 0
    for log, times in logs:
        runs += times
        names, in_run = _Names(program), set[str]()
        rivals: list[str] = []
        sources: set[str] = set()
        for entry in log:
            kind, first = entry.kind, entry.first
            if kind in (t.RESOLVING, t.SEARCHING):
                rivals, sources = [], set()
            elif kind == t.MATCHED:
                rivals.append(rules[first])
            elif kind == t.SELECTED:
                matched.update(rivals * times)
                if len(rivals) > 1:
                    contested.update(rivals * times)
            elif kind == t.FIRED:
                fired[rules[first]] += times
                in_run.add(rules[first])
            elif kind == t.CANDIDATE:
                rivals.append(names[first].lower())
            elif kind == t.SPREAD:
                sources.add(names[first].lower())
            elif kind == t.CHOSEN:
                took_part = {
                    "candidate": rivals,
                    "competed": rivals if len(rivals) > 1 else [],
                    "retrieved": [names[first].lower()] if first else [],
                    "failed": [] if first else rivals,
                    "spread": list(sources),
                }
                for part, named in took_part.items():
                    parts[part].update(named * times)
            else:
                names.feed(entry)
                if kind == t.STORED:
                    names.made[entry.second] = f"({names.slots})"
                    made.add(f"({names.slots})")
        together = frozenset(in_run)
        companions |= {name: companions.get(name, together) & together for name in in_run}
    chunks = {
        name: ChunkUse(*(parts[part][name] for part in ChunkUse._fields))
        for name in sorted({*parts["candidate"], *parts["spread"]})
    }
    counts = dict(fired), dict(contested), dict(matched)
    return Usage(runs, *counts, companions, chunks, frozenset(made & chunks.keys()))
