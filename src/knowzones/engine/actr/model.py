"""An ACT-R model as data. Names are in lower case, and parameters go without their colon."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Self

from knowzones.errors import InputError
from knowzones.phrases import listed

VERSIONS = (5, 6, 7)
BUFFERS = ("retrieval", "imaginal", "goal")


@dataclass(frozen=True)
class Text:
    """A Lisp string. Unlike a symbol it names no chunk."""

    text: str


@dataclass(frozen=True)
class Variable:
    name: str


Value = str | float | Text | None
"""A symbol, a number, a string or nil. Every symbol but `t` names a chunk."""

Term = Value | Variable


def label(value: Value) -> str:
    """A value as it is shown among outcomes."""
    if isinstance(value, Text):
        return value.text
    if isinstance(value, int | float):
        return f"{value:.15g}"
    return "nil" if value is None else value


@dataclass(frozen=True)
class Chunk:
    name: str
    slots: Mapping[str, Value]  # The filled ones.
    isa: str = ""
    in_memory: bool = False
    base_level: float | None = None  # None follows :blc.
    line: int = 0


@dataclass(frozen=True)
class Slot:
    """A test of a slot, or a value to put in it. In a query it is such as `state free`."""

    name: str
    term: Term
    relation: str = "="  # Or "-", "<", ">", "<=", ">=".

    @property
    def variable(self) -> Variable | None:
        """The one that stands for the slot's name, as in `=feature red`."""
        return Variable(self.name[1:]) if self.name.startswith("=") else None


@dataclass(frozen=True)
class Clause:
    """One part of a production, such as `+retrieval> isa fact key =k`."""

    sign: str  # "=" or "?" among conditions; "=", "@", "*", "+" or "-" among actions.
    buffer: str
    slots: tuple[Slot, ...] = ()
    isa: str = ""
    source: Term = None  # The chunk that stands in for slots, as in `+goal> =next`.
    line: int = 0


@dataclass(frozen=True)
class Production:
    name: str
    conditions: tuple[Clause, ...]
    actions: tuple[Clause, ...]
    parameters: Mapping[str, float] = field(default_factory=dict)  # Those set: u, at, p, c, value.
    stops: bool = False  # It has !stop!.
    outputs: tuple[tuple[Term, ...], ...] = ()  # What each !output! prints.
    line: int = 0

    def terms(self) -> Iterator[Term]:
        """Everything that stands as a value in its tests and actions."""
        for clause in (*self.conditions, *self.actions):
            if clause.sign != "?":
                yield clause.source
                for slot in clause.slots:
                    if (slot.name, slot.term) != (":recently-retrieved", "reset"):
                        yield slot.term
                    if slot.variable:
                        yield slot.variable

    def variables(self) -> list[Variable]:
        printed = (term for output in self.outputs for term in output)
        return [t for t in dict.fromkeys([*self.terms(), *printed]) if isinstance(t, Variable)]


def default_settings(version: int) -> dict[str, float | None]:
    """Every global parameter that bears on a run. None is nil, and a switch that is on is 1."""
    settings: dict[str, float | None] = {
        **dict.fromkeys(("esc", "er", "ut", "ans", "pas", "mas", "nsji", "mp")),
        **dict.fromkeys(("egs", "iu", "rt", "blc", "ga", "retrieval-activation", "ms"), 0.0),
        **dict.fromkeys(("lf", "le", "imaginal-activation"), 1.0),
        "md": -1.0,
        "dat": 0.05,
        "imaginal-delay": 0.2,
        "declarative-num-finsts": 4.0,
        "declarative-finst-span": 3.0,
    }
    if version < 7:
        settings |= {"ga": 1.0, "imaginal-activation": 0.0}
    if version == 5:
        settings |= {"g": 20.0, "ut": 0.0}
    return settings


@dataclass(frozen=True)
class Model:
    name: str
    version: int
    settings: Mapping[str, float | None]  # All of `default_settings`.
    chunks: Mapping[str, Chunk]
    productions: Mapping[str, Production]  # In the order of the file, which breaks ties.
    slots: tuple[str, ...] = ()  # Every slot that the file names.
    types: Mapping[str, frozenset[str]] = field(default_factory=dict)  # Each with its ancestors.
    similarities: Mapping[tuple[str, str], float] = field(default_factory=dict)  # Names sorted.
    strengths: Mapping[tuple[str, str], float] = field(default_factory=dict)  # Sji, by (j, i).
    start: Mapping[str, str] = field(default_factory=dict)  # The chunk that a buffer starts with.
    unharvested: frozenset[str] = frozenset({"goal"})
    notices: tuple[str, ...] = ()
    file: str = ""

    def without(self, productions: Collection[str] = (), chunks: Collection[str] = ()) -> Self:
        """A variant that lacks some productions, and has some chunks taken out of its memory."""
        dropped = {self.known("production", name, self.productions) for name in productions}
        memory = [chunk.name for chunk in self.chunks.values() if chunk.in_memory]
        forgotten = {self.known("chunk in memory", name, memory) for name in chunks}
        return replace(
            self,
            productions={n: rule for n, rule in self.productions.items() if n not in dropped},
            chunks={
                name: replace(chunk, in_memory=False) if name in forgotten else chunk
                for name, chunk in self.chunks.items()
            },
        )

    def known(self, kind: str, name: str, among: Collection[str]) -> str:
        """The model's spelling of a name that a user gave."""
        spelt = name.strip().lower()
        if spelt in among:
            return spelt
        close = get_close_matches(spelt, among, 1)
        hint = f". Did you mean {close[0]}?" if close else ""
        if not close and among:
            hint = f". It has {listed(among, 12)}"
        raise InputError(f"the model has no {kind} called {name}{hint}", file=self.file)

    def terms(self) -> Iterator[Term]:
        """Everything that stands as a value in a chunk or a production."""
        for chunk in self.chunks.values():
            yield from chunk.slots.values()
        for production in self.productions.values():
            yield from production.terms()


@dataclass(frozen=True)
class Condition:
    """How one condition of an experiment departs from the model's file."""

    goal: str | None = None  # The chunk to start from, in place of goal-focus.
    slots: Mapping[str, Value] = field(default_factory=dict)  # Put into the starting goal.
    off: Collection[str] = ()  # Productions that never fire.
