"""The numbers of a model that can change between runs without compiling it again."""

import math
from typing import NamedTuple

from knowzones.engine.actr.model import Model
from knowzones.errors import InputError

SWITCHES = frozenset({"esc", "er", "nsji"})
PRODUCTION_PARAMETERS = ("u", "at", "p", "c", "value")
LARGEST = 1e9

_NOT_NEGATIVE = frozenset(
    {"egs", "ans", "pas", "lf", "le", "dat", "at", "imaginal-delay", "p"}
    | {"declarative-num-finsts", "declarative-finst-span"}
)
_HIGHEST = {"p": 1.0, "declarative-num-finsts": 10_000.0}


class Parameter(NamedTuple):
    """`Parameter("egs")`, `Parameter("u", ("guess",))` (or at, p, c, value),
    `Parameter("base-level", ("fact",))`, `Parameter("similarity", ("hot", "warm"))` or
    `Parameter("sji", ("source", "fact"))`.
    """

    name: str
    of: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f":{self.name}" + (f" of {' and '.join(self.of)}" if self.of else "")


def bounds(name: str) -> tuple[float, float]:
    """The values that a parameter of this name can take."""
    return 0.0 if name in _NOT_NEGATIVE else -LARGEST, _HIGHEST.get(name, LARGEST)


def production_parameters(version: int) -> tuple[str, ...]:
    return ("at", "p", "c", "value") if version == 5 else ("u", "at")


def resolve(model: Model, parameter: Parameter) -> Parameter:
    """The parameter in the model's spelling, or an InputError if the model has none such."""
    name, of = parameter.name.lower().removeprefix(":"), parameter.of
    name = "at" if name == "effort" else name
    if not of:
        numeric = [setting for setting in model.settings if setting not in SWITCHES]
        return Parameter(model.known("numeric global parameter", name, numeric))
    if name in production_parameters(model.version) and len(of) == 1:
        return Parameter(name, (model.known("production", of[0], model.productions),))
    if len(of) == {"base-level": 1, "similarity": 2, "sji": 2}.get(name):
        names = [model.known("chunk", chunk, model.chunks) for chunk in of]
        return Parameter(name, tuple(sorted(names) if name == "similarity" else names))
    raise InputError(f"{parameter} is not a parameter in ACT-R {model.version}", file=model.file)


def value_of(model: Model, parameter: Parameter) -> float:
    """What the model's file makes it. NaN is nil, or an Sji that follows from the fan."""
    name, of = resolve(model, parameter)
    settings = model.settings
    if not of:
        value = settings[name]
    elif name == "base-level":
        own = model.chunks[of[0]].base_level
        value = settings["blc"] if own is None else own
    elif name == "similarity":
        value = model.similarities.get((of[0], of[1]), settings["ms" if of[0] == of[1] else "md"])
    elif name == "sji":
        value = model.strengths.get((of[0], of[1]))
    else:
        defaults = {"u": settings["iu"], "at": settings["dat"], "p": 1.0, "c": 0.05, "value": 0.0}
        value = model.productions[of[0]].parameters.get(name, defaults[name])
    return math.nan if value is None else value
