"""`chunk-type`, and chunks as `add-dm` and `define-chunks` describe them."""

from knowzones.engine.actr.model import Chunk, Text, Value
from knowzones.formats.actr.lisp import Form, pairs

MAX_SLOTS = 500
MAX_TYPES = 500

_BUILT_IN = """
    assign-finst black blue box brown busy char-primitive clear clear-all-finsts
    clear-scene-change click-mouse clockwise counterclockwise current current-distance current-x
    current-y cyan dark-blue dark-cyan dark-gray dark-green dark-magenta dark-red dark-yellow
    digit empty error execute external failure find-location find-sound free full gray green
    hand-to-home hand-to-joystick1 hand-to-joystick2 hand-to-keypad hand-to-mouse high highest
    index internal left light-blue light-gray line low lowest magenta middle move-attention
    move-cursor new oval peck peck-recoil pink pinkie point-hand-at-key prepare press-key punch
    purple red requested right ring self set-audloc-default set-visloc-default sound speak
    speech start-tracking subvocalize text thumb tone unrequested white word yellow
"""
BUILT_IN = frozenset(_BUILT_IN.split())  # The chunks that ACT-R 7's own modules define.


class Types:
    def __init__(self) -> None:
        self.defaults: dict[str, dict[str, Value]] = {"chunk": {}}  # Every slot of each type.
        self.ancestors: dict[str, frozenset[str]] = {"chunk": frozenset()}
        self.slots: dict[str, None] = {}

    def define(self, form: Form) -> None:
        if len(form.items or ()) == 1:
            return  # Alone, it prints the types.
        _, title, *slots = form.parts("a chunk type")
        first, *includes = title.items or [title]
        name = first.name("a chunk type")
        if name in self.defaults:
            raise form.refusal(f"the chunk type {name} is defined twice")
        if len(self.defaults) > MAX_TYPES:
            raise form.refusal(f"the model has more than the limit of {MAX_TYPES} chunk types")
        defaults, ancestors = dict[str, Value](), frozenset({name})
        for include in includes:
            if include.head != ":include":
                raise include.refusal(f"{include} is not supported in a chunk type")
            parent = self.known(include.parts("(:include type)", 2)[1])
            defaults |= self.defaults[parent]
            ancestors |= self.ancestors[parent]
        for slot in without_documentation(slots):
            if slot.items:
                key, *default = slot.parts("a slot and its default", 1, 2)
                defaults[self.declare(key)] = default[0].value() if default else None
            else:
                defaults.setdefault(self.declare(slot), None)
        self.defaults[name], self.ancestors[name] = defaults, ancestors

    def known(self, form: Form) -> str:
        if form.symbol not in self.defaults:
            raise form.refusal(f"isa {form}: no chunk-type before this line defines {form}")
        return form.symbol

    def declare(self, form: Form) -> str:
        self.slots[form.name("a slot")] = None
        if len(self.slots) > MAX_SLOTS:
            raise form.refusal(f"the model has more than the limit of {MAX_SLOTS} slots")
        return form.symbol

    def chunk(self, form: Form, unnamed: str) -> Chunk:
        parts = form.items or [form]
        name = unnamed
        if len(parts) > 1 and isinstance(parts[1].atom, Text) and len(parts) % 2 == 0:
            documented = len(parts) > 2 and parts[2].symbol == "isa"
            parts = [parts[0], *parts[2:]] if documented else parts
        if len(parts) % 2:
            name, parts = parts[0].chunk_name(), parts[1:]
        elif parts[1].symbol == "isa":
            raise form.refusal(f"in the chunk {parts[0]}, a slot has no value")
        isa, slots = "", dict[str, Value]()
        for key, value in pairs(parts):
            if key.symbol == "isa":
                isa = self.known(value)
            else:
                slots[self.declare(key)] = value.value()
        slots = self.defaults.get(isa, {}) | slots
        filled = {slot: value for slot, value in slots.items() if value is not None}
        return Chunk(name, filled, isa, line=form.line)


def without_documentation(forms: list[Form]) -> list[Form]:
    return forms[1:] if forms and isinstance(forms[0].atom, Text) else forms
