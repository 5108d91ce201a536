"""From a model to the tables that the kernel runs. No code is made from a model's text."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from knowzones.engine.actr import tables as t
from knowzones.engine.actr.model import (
    Chunk,
    Clause,
    Condition,
    Model,
    Production,
    Slot,
    Term,
    Value,
    Variable,
)
from knowzones.engine.actr.parameters import PRODUCTION_PARAMETERS, Parameter, bounds
from knowzones.engine.actr.tally import RunLimits
from knowzones.errors import InputError

MOST_NAMES = 2_000

Operation = tuple[int, int, int, int]

# The bits of status that a query looks at, and whether one of them must be set.
QUERIES: dict[tuple[str, Term], tuple[int, bool]] = {
    ("state", "free"): (t.BUSY, False),
    ("state", "busy"): (t.BUSY, True),
    ("state", "error"): (t.ERROR, True),
    ("error", "t"): (t.ERROR, True),
    ("error", None): (t.ERROR, False),
    ("buffer", "empty"): (t.FULL | t.FAILURE, False),
    ("buffer", "full"): (t.FULL, True),
    ("buffer", "failure"): (t.FAILURE, True),
    ("buffer", "requested"): (t.REQUESTED, True),
    ("buffer", "unrequested"): (t.UNREQUESTED, True),
    ("recently-retrieved", "t"): (t.RECENT, True),
    ("recently-retrieved", None): (t.NOT_RECENT, True),
}
_REQUESTS = {"goal": t.SET_GOAL, "imaginal": t.IMAGINE, "retrieval": t.RETRIEVE}
_SLOW_CHANGES = {"goal": t.MODIFY_GOAL, "imaginal": t.MODIFY_SLOWLY}


class Program:
    """A model under one condition: its `machine`, and the names behind the numbers in it."""

    def __init__(
        self, model: Model, condition: Condition, vary: Sequence[Parameter], limits: RunLimits
    ) -> None:
        model, self._goal = _under(model, condition)
        self.model = model
        self.productions = list(model.productions.values())
        # Before ACT-R 7 a chunk has a type. Here that is a slot for the type and each ancestor.
        typed = [_type_slot(name) for name in model.types] if model.version < 7 else []
        given = self._goal.slots.values() if self._goal else ()
        constants = dict.fromkeys([*model.chunks, *model.terms(), *given])
        self.named_slots = _slots_of(model, constants)
        self.slots = [*self.named_slots, *typed, ""]
        self.values: list[Value] = [None, "t", *[None] * (t.FIRST_VALUE - 2)]
        self.values += [
            v for v in constants if v not in (None, "t") and not isinstance(v, Variable)
        ]
        self._rows: dict[Value, int] = {value: row for row, value in enumerate(self.values)}
        self._rows[None] = t.NIL
        self._columns = {slot: column for column, slot in enumerate(self.slots)}
        self.variables: dict[int, Variable] = {}  # By register.
        self._operations: list[Operation] = []
        self._actions: list[tuple[int, ...]] = []
        self._lists: list[int] = []
        varied = [p for p in vary if p.name in ("similarity", "sji")]
        self._pairs = {self._pair(p): math.nan for p in varied}
        for name, pairs in (("similarity", model.similarities), ("sji", model.strengths)):
            self._pairs |= {self._pair(Parameter(name, of)): value for of, value in pairs.items()}
        self._pairs = dict(sorted(self._pairs.items()))
        self._base_levels = self._parameters_at(len(self.productions))
        self._pair_values = self._base_levels + len(self.values)
        self.machine = self._build(limits)

    def column(self, slot: str) -> int:
        return self._columns[slot]

    def position(self, parameter: Parameter) -> int | None:
        """Where a parameter stands in `numbers`; None if its production is switched off."""
        name, of = parameter
        if not of:
            return t.SETTINGS.index(name)
        if name == "base-level":
            return self._base_levels + self._rows[of[0]]
        if len(of) == 2:
            return self._pair_values + list(self._pairs).index(self._pair(parameter))
        if of[0] not in self.model.productions:
            return None
        rule = list(self.model.productions).index(of[0])
        return self._parameters_at(rule) + PRODUCTION_PARAMETERS.index(name)

    def _parameters_at(self, rule: int) -> int:
        return len(t.SETTINGS) + rule * len(PRODUCTION_PARAMETERS)

    def _pair(self, parameter: Parameter) -> int:
        rows = [self._rows[name] for name in parameter.of]
        if parameter.name == "sji":
            return t.pair_key(t.SJI, *rows)
        return t.pair_key(t.SIMILARITY, *sorted(rows))

    def _build(self, limits: RunLimits) -> t.Machine:
        size, width = len(self.values) + limits.chunks, len(self.slots)
        rows, cells = np.zeros(size, t.ROW), np.zeros((size, width), np.int32)
        rules = [self._rule(at, production) for at, production in enumerate(self.productions)]
        self._lay_out_chunks(rows, cells)
        state = np.zeros(1, t.STATE)
        state["key_slot"] = self._index_productions(rows, rules)
        state["version"], state["first_made"] = self.model.version, len(self.values)
        state["base_levels"], state["pair_values"] = self._base_levels, self._pair_values
        state["max_steps"], state["max_time"] = limits.steps, round(limits.seconds * 1000)
        longest = max((end - start for *_, start, end in self._actions), default=0)
        return t.Machine(
            rules=np.array(rules, t.RULE),
            operations=np.array(self._operations, t.OPERATION),
            actions=np.array(self._actions, t.ACTION),
            lists=np.array(self._lists, np.int32),
            pairs=np.array(list(self._pairs), np.int64),
            numbers=self._numbers(),
            rows=rows,
            cells=cells,
            registers=np.arange(len(self.values) + len(self.variables), dtype=np.int32),
            made=np.zeros(limits.chunks + 1, np.int32),
            finsts=np.zeros((min(size, int(bounds("declarative-num-finsts")[1])) + 1, 2), np.int64),
            request=np.zeros(width + longest, t.OPERATION),
            sources=np.zeros((len(t.BUFFER_ROWS) * width, 3)),
            state=state,
            log=np.zeros(0, t.ENTRY),
        )

    def _numbers(self) -> np.ndarray:
        numbers = [self.model.settings.get(name) for name in t.SETTINGS]
        for production in self.productions:
            own = {"p": 1.0, "c": 0.05, "value": 0.0, **production.parameters}
            numbers += [own.get(name) for name in PRODUCTION_PARAMETERS]
        chunks = (self.model.chunks.get(v) if isinstance(v, str) else None for v in self.values)
        numbers += [chunk.base_level if chunk else None for chunk in chunks]
        return np.array([*numbers, *self._pairs.values()], np.float64)

    def _lay_out_chunks(self, rows: np.ndarray, cells: np.ndarray) -> None:
        model, first_made = self.model, len(self.values)
        rows["number"] = math.nan
        rows["number"][:first_made] = [v if isinstance(v, float) else None for v in self.values]
        rows["is_chunk"][first_made:] = 1
        rows["column"] = len(self.slots) - 1
        for column, slot in enumerate(self.named_slots):
            if slot in self._rows:
                rows["column"][self._rows[slot]] = column
        alphabet = sorted(name.upper() for name in model.chunks)
        for buffer, row in t.BUFFER_ROWS.items():
            rows["start"][row] = self._rows[model.start.get(buffer)]
            # ACT-R names a new chunk after its buffer, unless a production refers to that one.
            rows["is_variable"][row] = Variable(buffer) in self.variables.values()
            name = "chunk0" if rows["is_variable"][row] else f"{buffer}-chunk0-"
            rows["rank"][row] = 2 * bisect_left(alphabet, name.upper()) - 1
        holders: defaultdict[int, list[int]] = defaultdict(list)
        for chunk in model.chunks.values():
            row = self._rows[chunk.name]
            held = self._write_chunk(chunk, cells[row])
            rows["rank"][row] = 2 * bisect_left(alphabet, chunk.name.upper())
            if chunk.in_memory:
                for value in (t.NIL, *held):
                    holders[value].append(row)
        chunks = [self._rows[name] for name in model.chunks]
        rows["is_chunk"][chunks] = 1
        rows["origin"][chunks] = rows["serial"][chunks] = chunks
        rows["in_memory"][holders[t.NIL]] = 1
        for value, holding in holders.items():
            rows["fan"][value] = len(holding)
            rows["holders"][value], rows["holders_end"][value] = self._list(dict.fromkeys(holding))
        if self._goal:
            self._write_chunk(self._goal, cells[t.FIRST_GOAL])
            rows["origin"][t.FIRST_GOAL] = rows["serial"][t.FIRST_GOAL] = rows["start"][t.GOAL]
            rows["start"][t.GOAL] = t.FIRST_GOAL

    def _write_chunk(self, chunk: Chunk, cells: np.ndarray) -> list[int]:
        held = {self._columns[slot]: self._rows[value] for slot, value in chunk.slots.items()}
        held |= dict.fromkeys(self._type_columns(chunk.isa), t.TRUE)
        for column, value in held.items():
            cells[column] = value
        return list(held.values())

    def _index_productions(self, rows: np.ndarray, rules: Sequence[tuple[int, ...]]) -> int:
        """File the productions under the goal slot that most of them test, and return that slot."""
        constants = [
            {
                slot: operand
                for code, buffer, slot, operand in self._operations[start:end]
                if (code, buffer) == (t.EQUAL, t.GOAL)
                and slot >= 0
                and t.NIL < operand < len(self.values)
            }
            for start, end, *_ in rules
        ]
        tested = Counter(slot for tests in constants for slot in tests)
        key = max(tested, key=tested.__getitem__, default=0)
        filed: defaultdict[int, list[int]] = defaultdict(list)
        for rule, tests in enumerate(constants):
            filed[tests.get(key, t.NIL)].append(rule)
        anywhere = filed.pop(t.NIL, [])
        rows["agenda"], rows["agenda_end"] = self._list(anywhere)
        for value, own in filed.items():
            rows["agenda"][value], rows["agenda_end"][value] = self._list(sorted(own + anywhere))
        return key

    def _list(self, items: Iterable[int]) -> tuple[int, int]:
        start = len(self._lists)
        self._lists += items
        return start, len(self._lists)

    def _emit(self, operations: Iterable[Operation]) -> tuple[int, int]:
        start = len(self._operations)
        self._operations += operations
        return start, len(self._operations)

    def _type_columns(self, isa: str) -> list[int]:
        ancestors = self.model.types.get(isa, ()) if self.model.version < 7 else ()
        return [self._columns[_type_slot(name)] for name in sorted(ancestors)]

    def _rule(self, number: int, production: Production) -> tuple[int, ...]:
        first = len(self.values) + len(self.variables)
        used = production.variables()
        registers = {variable: first + at for at, variable in enumerate(used)}
        self.variables |= {register: variable for variable, register in registers.items()}

        def register(term: Term) -> int:
            return registers[term] if isinstance(term, Variable) else self._rows[term]

        tests = self._emit(self._tests(production, registers))
        start = len(self._actions)
        for kind, clause in self._in_order(production):
            buffer, operations = t.BUFFER_ROWS[clause.buffer], []
            for slot in clause.slots:
                if slot.name in t.OPTIONS:
                    operand = t.RESET if slot.term == "reset" else register(slot.term)
                    operations.append((t.OPTIONS[slot.name], buffer, 0, operand))
                else:
                    column = self._slot(slot, registers)
                    operations.append(
                        (t.RELATIONS[slot.relation], buffer, column, register(slot.term))
                    )
            if clause.sign in "+@":
                operations += [
                    (t.IDENTICAL, buffer, c, t.TRUE) for c in self._type_columns(clause.isa)
                ]
            self._actions.append((kind, buffer, register(clause.source), *self._emit(operations)))
        spans = (*tests, start, len(self._actions), first, first + len(used))
        return (*spans, self._parameters_at(number), production.stops)

    def _slot(self, slot: Slot, registers: dict[Variable, int]) -> int:
        return -registers[slot.variable] if slot.variable else self._columns[slot.name]

    def _tests(self, production: Production, registers: dict[Variable, int]) -> list[Operation]:
        """Constants first, as they fail soonest; then bindings; then what depends on those."""
        constant: list[Operation] = []
        binding: list[Operation] = []
        dependent: list[Operation] = []
        tested = dict.fromkeys(c.buffer for c in production.conditions if c.sign == "=")
        named = [buffer for buffer in tested if Variable(buffer) in registers]
        bound = {Variable(buffer) for buffer in named}
        slots: list[tuple[int, Slot]] = []
        for clause in (*production.conditions, *self._implied_queries(production)):
            buffer = t.BUFFER_ROWS[clause.buffer]
            if clause.sign == "?":
                constant += [self._query(buffer, slot) for slot in clause.slots]
                continue
            constant += [(t.IDENTICAL, buffer, c, t.TRUE) for c in self._type_columns(clause.isa)]
            slots += [(buffer, slot) for slot in clause.slots]
        for buffer, slot in sorted(slots, key=lambda test: bool(test[1].variable)):
            code, column, term = t.RELATIONS[slot.relation], self._slot(slot, registers), slot.term
            if not isinstance(term, Variable):
                tests = dependent if slot.variable else constant
                tests.append((code, buffer, column, self._rows[term]))
            elif code == t.EQUAL and term not in bound:
                bound.add(term)
                binding.append((t.BIND, buffer, column, registers[term]))
            else:
                dependent.append((code, buffer, column, registers[term]))
        constant += [(t.QUERY, t.BUFFER_ROWS[buffer], t.FULL, True) for buffer in tested]
        binding += [(t.NAME, t.BUFFER_ROWS[name], 0, registers[Variable(name)]) for name in named]
        return constant + binding + dependent

    def _query(self, buffer: int, slot: Slot) -> Operation:
        bits, wanted = QUERIES[slot.name, slot.term]
        # After a failure, ACT-R 7 finds a buffer neither `empty` nor `- empty`.
        if slot.term == "empty" and (self.model.version < 7 or slot.relation == "-"):
            bits = t.FULL
        return t.QUERY, buffer, bits, wanted != (slot.relation == "-")

    def _implied_queries(self, production: Production) -> Iterator[Clause]:
        """ACT-R 7's strict safety, from which the goal and retrieval are exempt."""
        asks = any(a.buffer == "imaginal" and a.sign in "+*" for a in production.actions)
        queries = any(c.buffer == "imaginal" and c.sign == "?" for c in production.conditions)
        if self.model.version == 7 and asks and not queries:
            yield Clause("?", "imaginal", (Slot("state", "free"),))

    def _in_order(self, production: Production) -> list[tuple[int, Clause]]:
        acted_on = {action.buffer for action in production.actions}
        cleared = [action.buffer for action in production.actions if action.sign in "+-"]
        for clause in production.conditions:
            harvests = clause.sign == "=" or Slot("buffer", "failure") in clause.slots
            if harvests and clause.buffer not in acted_on | self.model.unharvested:
                cleared.append(clause.buffer)
        actions = [(t.CLEAR, Clause("-", buffer)) for buffer in dict.fromkeys(cleared)]
        for clause in production.actions:
            if clause.sign == "@" and not (clause.slots or clause.source or clause.isa):
                actions.append((t.ERASE, clause))
            elif clause.sign in "=@":
                actions.append((t.MODIFY if clause.sign == "=" else t.OVERWRITE, clause))
            elif clause.sign != "-":
                kinds = _REQUESTS if clause.sign == "+" else _SLOW_CHANGES
                actions.append((kinds[clause.buffer], clause))
        # A request such as `+imaginal> =goal` takes the goal as it was before `*goal>`.
        last = None if "goal" in cleared else t.MODIFY_GOAL
        return sorted(actions, key=lambda action: (action[0] == last, action[0]))


def _slots_of(model: Model, constants: Iterable[Term]) -> list[str]:
    """Where a variable names the slot of an action, any symbol may come to be a slot."""
    actions = (action for rule in model.productions.values() for action in rule.actions)
    dynamic = next((a for a in actions if any(slot.variable for slot in a.slots)), None)
    if not dynamic:
        return list(model.slots)
    slots = list(dict.fromkeys([*model.slots, *(c for c in constants if isinstance(c, str))]))
    if len(slots) > MOST_NAMES:
        cause = f"where a variable names a slot, a model may have {MOST_NAMES:,} chunks and slots"
        raise InputError(cause, file=model.file, place=f"line {dynamic.line}")
    return slots


def _type_slot(name: str) -> str:
    return f"isa {name}"


def _under(model: Model, condition: Condition) -> tuple[Model, Chunk | None]:
    """The model as a condition leaves it, and the chunk that its goal buffer starts with."""
    model = model.without(productions=condition.off)
    chunks, start = dict(model.chunks), dict(model.start)
    if condition.goal is not None:
        start["goal"] = model.known("chunk", condition.goal, chunks)
    if "goal" not in start:
        if condition.slots:
            raise InputError("there is no starting goal to put slot values in", file=model.file)
        return model, None
    goal = chunks[start["goal"]]
    slots = dict(goal.slots)
    for slot, given in condition.slots.items():
        value = given.lower() if isinstance(given, str) else given
        value = float(value) if isinstance(value, int) else None if value == "nil" else value
        slots[model.known("slot", slot, model.slots)] = value
        if isinstance(value, str) and value != "t":
            chunks.setdefault(value, Chunk(value, {}))
    if model.version == 5:  # The goal is the chunk itself, which the kernel counts as in memory.
        chunks[goal.name] = replace(goal, in_memory=False)
    filled = {slot: value for slot, value in slots.items() if value is not None}
    return replace(model, chunks=chunks, start=start), replace(goal, slots=filled)
