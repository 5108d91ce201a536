"""`(p name conditions ==> actions)`"""

import re
from collections.abc import Callable, Iterable, Iterator

from knowzones.engine.actr.compiler import QUERIES
from knowzones.engine.actr.model import BUFFERS, Clause, Production, Slot, Term, Variable
from knowzones.engine.actr.tables import OPTIONS, RELATIONS
from knowzones.formats.actr.chunks import Types, without_documentation
from knowzones.formats.actr.lisp import Form, refusal

_OPENER = re.compile(r"[=?+*@-][^<=>]+>|![^!]+!")


def read_production(form: Form, types: Types, version: int) -> Production:
    _, *rest = form.parts("a production")
    if not rest:
        raise form.refusal("this production has no name")
    name, body = rest[0].name("a production"), without_documentation(rest[1:])
    arrows = [at for at, item in enumerate(body) if item.symbol == "==>"]
    if len(arrows) != 1:
        raise form.refusal(f"the production {name} must have one ==>, and has {len(arrows)}")
    conditions = tuple(
        _clause(opener, items, types, version, "=?") for opener, items in _split(body[: arrows[0]])
    )
    if version == 7 and (twice := _repeated(conditions, lambda c: f"{c.sign}{c.buffer}>")):
        cause = f"{name} has two {twice.sign}{twice.buffer}> conditions. Join them into one"
        raise refusal(cause, twice.line)
    actions, printed, stops = [], [], False
    for opener, items in _split(body[arrows[0] + 1 :]):
        if opener.symbol == "!stop!" and not items:
            stops = True
        elif opener.symbol == "!output!":
            printed.append([word for item in items for word in item.items or [item]])
        else:
            actions.append(_clause(opener, items, types, version, "=+-*@"))
    bound = _check_bindings(name, conditions, actions)
    outputs = tuple(tuple(_printable(word, bound) for word in words) for words in printed)
    return Production(name, conditions, tuple(actions), {}, stops, outputs, form.line)


def _repeated[T](items: Iterable[T], key: Callable[[T], str]) -> T | None:
    seen = set()
    for item in items:
        if key(item) in seen:
            return item
        seen.add(key(item))
    return None


def _split(body: list[Form]) -> Iterator[tuple[Form, list[Form]]]:
    starts = [at for at, item in enumerate(body) if _OPENER.fullmatch(item.symbol)]
    if body and starts[:1] != [0]:
        raise body[0].refusal(f"expected a buffer such as =goal>, and found {body[0]}")
    for start, end in zip(starts, [*starts[1:], len(body)], strict=False):
        yield body[start], body[start + 1 : end]


def _clause(opener: Form, items: list[Form], types: Types, version: int, signs: str) -> Clause:
    sign, buffer, acts = opener.symbol[0], opener.symbol[1:-1], "+" in signs
    if opener.symbol in ("!output!", "!stop!"):
        raise opener.refusal(f"{opener} must stand among the actions, and !stop! takes no value")
    if sign == "!":
        raise opener.refusal(f"{opener} is not supported: no Lisp is evaluated")
    if buffer not in BUFFERS:
        cause = f"the {buffer} buffer is not supported, only goal, retrieval and imaginal"
        raise opener.refusal(f"{opener}: {cause}")
    if buffer == "imaginal" and version == 5:
        raise opener.refusal(f"{opener}: ACT-R 5 has no imaginal buffer. Choose version 6 or 7")
    if sign not in signs or opener.symbol == "*retrieval>":
        raise opener.refusal(f"{opener} cannot be {'an action' if acts else 'a condition'}")
    if sign == "-" and items:
        raise items[0].refusal(f"{opener} takes nothing, and is followed by {items[0]}")

    source: Term = None
    if acts and items and (len(items) == 1 or _are_options(items[1:], items[0])):
        source, items = items[0].term(), items[1:]
    isa, slots = "", []
    tests = not acts or opener.symbol == "+retrieval>"
    for relation, key, value in _triples(items):
        if key.symbol == "isa" and sign != "?":
            if key is not items[0]:
                raise key.refusal(f"isa must come first in {opener}")
            isa = types.known(value)
            continue
        slot = Slot(key.symbol, value.term(), relation)
        if sign == "?":
            _check_query(slot, buffer, key, value)
        elif key.symbol.startswith(":"):
            slot = _option(slot, opener, key, value, version)
        else:
            _check_slot(slot, key, types, tests=tests)
        slots.append(slot)
    if twice := _repeated((s for s in slots if not tests or s.name in OPTIONS), lambda s: s.name):
        raise opener.refusal(f"{opener} gives {twice.name} two values")
    creates = sign in "+@" and opener.symbol != "+retrieval>"
    if version == 7 or creates:
        # `- size 4` allows an empty slot, so it leaves the default standing.
        given = {slot.name for slot in slots if slot.relation != "-" or slot.term is None}
        defaults = types.defaults.get(isa, {}).items()
        slots += [Slot(key, v) for key, v in defaults if v is not None and key not in given]
    if version < 7 and sign == "=" and source is not None:
        sign = "@"  # Before ACT-R 7, this is how an overwrite is written.
    return Clause(sign, buffer, tuple(slots), isa, source, opener.line)


def _are_options(items: list[Form], before: Form) -> bool:
    return items[0].symbol in OPTIONS and before.symbol not in RELATIONS


def _triples(items: list[Form]) -> Iterator[tuple[str, Form, Form]]:
    at = 0
    while at < len(items):
        relation = items[at].symbol if items[at].symbol in RELATIONS else ""
        at += bool(relation)
        if at + 1 >= len(items):
            raise items[-1].refusal(f"{items[-1]} has no value, or a value before it is missing")
        yield relation or "=", items[at], items[at + 1]
        at += 2


def _check_query(slot: Slot, buffer: str, key: Form, value: Form) -> None:
    known = (slot.name, slot.term) in QUERIES and slot.relation in "=-"
    if not known or (slot.name == "recently-retrieved" and buffer != "retrieval"):
        raise key.refusal(f"the query ?{buffer}> {key} {value} is not supported")


def _option(slot: Slot, opener: Form, key: Form, value: Form, version: int) -> Slot:
    if opener.symbol != "+retrieval>" or slot.name not in OPTIONS:
        raise key.refusal(f"{key} is not supported in {opener}")
    if slot.name == ":recently-retrieved":
        if version < 7 and slot.relation == "-" and slot.term in ("t", None):
            return Slot(slot.name, None if slot.term else "t")
        valid = slot.term in ("t", None, "reset")
    else:
        valid = isinstance(slot.term, float) or (slot.name, slot.term) == (":mp-value", None)
    if slot.relation != "=":
        raise key.refusal(f"{key} cannot follow {slot.relation}")
    if not (valid or isinstance(slot.term, Variable)):
        raise key.refusal(f"{key} cannot be {value}")
    return slot


def _check_slot(slot: Slot, key: Form, types: Types, *, tests: bool) -> None:
    if not slot.variable:
        types.declare(key)
    if slot.relation != "=" and not tests:
        raise key.refusal(f"{slot.relation} {key} is a test, and here a slot can only be set")
    if slot.relation not in "=-" and slot.term is None:
        raise key.refusal(f"{slot.relation} {key} needs a number, and has nil")


def _check_bindings(name: str, conditions: tuple[Clause, ...], actions: list[Clause]) -> set[Term]:
    tests = [clause for clause in conditions if clause.sign == "="]
    binding = [slot for clause in tests for slot in clause.slots if slot.relation == "="]
    bound: set[Term] = {slot.term for slot in binding}
    direct = {slot.term for slot in binding if not slot.variable}
    for clause in tests:
        for slot in clause.slots:
            if slot.variable and slot.variable == slot.term:
                raise refusal(f"{slot.name} cannot be both a slot and its value", clause.line)
            if slot.variable and slot.variable not in direct:
                cause = f"{slot.name} names a slot, so it must get its value from a named one"
                raise refusal(f"in {name}, {cause}", clause.line)
    tested = {clause.buffer for clause in tests}
    bound |= {Variable(buffer) for buffer in tested}
    for clause in (*conditions, *actions):
        for term in (clause.source, *(t for s in clause.slots for t in (s.term, s.variable))):
            if isinstance(term, Variable) and term not in bound:
                raise refusal(f"no condition of {name} gives ={term.name} a value", clause.line)
    for action in actions:
        if action.sign in "=*" and action.buffer not in tested:
            cause = f"{name} modifies the {action.buffer} buffer, so it must test ={action.buffer}>"
            raise refusal(cause, action.line)
    return bound


def _printable(word: Form, bound: set[Term]) -> Term:
    if word.items or word.symbol.startswith((":", "#")):
        return str(word)
    return word.term() if word.term() in bound else word.atom
