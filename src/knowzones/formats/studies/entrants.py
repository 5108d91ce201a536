"""The `[models]` of a study file: models, variants of them, and what may vary in each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from knowzones.engine.actr.model import Model
from knowzones.engine.actr.parameters import SWITCHES, Parameter, bounds, resolve, value_of
from knowzones.engine.actr.studies.study import Free, Simulated
from knowzones.formats.actr import read_model
from knowzones.formats.source import Source
from knowzones.formats.studies.section import Section, is_number
from knowzones.phrases import listed

MOST_FREE = 60
_EDITS = ("without_productions", "without_chunks", "set", "vary", "count")


def read_simulated(
    section: Section, earlier: Mapping[str, Simulated], open_file: Callable[[str], Source]
) -> Simulated:
    if "variant_of" in section.values:
        section.allow("variant_of", *_EDITS)
        parent = section.text("variant_of")
        if parent not in earlier:
            cause = f"must name a model further up: {listed(earlier, 12) or 'there is none'}"
            raise section.error("variant_of", cause)
        base = replace(earlier[parent], ancestors=(parent, *earlier[parent].ancestors))
    else:
        section.allow("file", "version", "variant_of", "predictions", *_EDITS)
        if not section.text("file"):
            raise section.error("", "a model needs a file, a variant_of or predictions")
        version = section.whole("version", 7, 5, 7)
        base = Simulated(read_model(open_file(section.text("file")), version=version))

    productions, chunks = section.names("without_productions"), section.names("without_chunks")
    with section.blaming("without_productions"):
        model = base.model.without(productions=productions)
    with section.blaming("without_chunks"):
        model = model.without(chunks=chunks)
    model, fixed = _set(section.section("set"), model)
    own = list(_vary(section.section("vary"), model, fixed))
    taken = fixed | {parameter for free in own for parameter in free.parameters}

    def stays(parameter: Parameter) -> bool:
        gone = chunks if parameter.name in ("base-level", "sji") else productions
        return parameter not in taken and not set(parameter.of[-1:]) & set(gone)

    kept = [replace(free, parameters=tuple(filter(stays, free.parameters))) for free in base.free]
    free = (*(one for one in kept if one.parameters), *own)
    if len(free) > MOST_FREE:
        raise section.error("vary", f"more than the limit of {MOST_FREE} values vary")
    nested = _is_special_case(model, free, fixed, base)
    removed = {*(f"production {name}" for name in productions), *(f"chunk {n}" for n in chunks)}
    overruled = {name: n for name, n in base.overruled.items() if name not in removed}
    overruled |= _count(section.section("count"), model)
    return Simulated(model, free, overruled, base.ancestors if nested else ())


def _is_special_case(
    model: Model, free: Sequence[Free], fixed: set[Parameter], parent: Simulated
) -> bool:
    """Not if it frees or moves what its parent holds fixed, or parts what its parent yokes.

    A setting that is made nil is taken out, as a production can be.
    """
    inherited = {parameter for one in parent.free for parameter in one.parameters}
    for parameter in fixed - inherited:
        if parameter.of:
            moved = value_of(model, parameter) != value_of(parent.model, parameter)
        else:
            moved = model.settings[parameter.name] not in (
                None,
                parent.model.settings[parameter.name],
            )
        if moved:
            return False
    yokes = [set(one.parameters) for one in parent.free]
    return all(inherited.issuperset(one.parameters) for one in free) and all(
        sum(not yoke.isdisjoint(one.parameters) for one in free) < 2 for yoke in yokes
    )


def _parameters(section: Section, key: str, model: Model) -> tuple[Parameter, ...]:
    """ "egs", "u guess", "similarity hot warm"; commas yoke several to one value."""
    with section.blaming(key):
        words = [part.split() or [""] for part in str(key).split(",")]
        return tuple(resolve(model, Parameter(name, tuple(of))) for name, *of in words)


def _vary(section: Section, model: Model, fixed: set[Parameter]) -> Iterator[Free]:
    seen = set(fixed)
    for key, ends in section.values.items():
        if not (isinstance(ends, list | tuple) and len(ends) == 2 and all(map(is_number, ends))):
            raise section.error(key, "must be its two bounds, such as [0.1, 2]")
        parameters = _parameters(section, key, model)
        for parameter in parameters:
            least, most = bounds(parameter.name)
            if not least <= ends[0] < ends[1] <= most:
                raise section.error(key, f"its bounds must rise, within {least:g} to {most:g}")
            if parameter in seen:
                raise section.error(key, f"{parameter} is already set or varied")
            seen.add(parameter)
        yield Free(parameters, float(ends[0]), float(ends[1]))


def _set(section: Section, model: Model) -> tuple[Model, set[Parameter]]:
    """The model with other values, where false is nil; and the parameters so fixed."""
    fixed: set[Parameter] = set()
    for key, value in section.values.items():
        name = str(key).lower().removeprefix(":")
        if name in SWITCHES or (value is False and name in ("ut", "ans", "pas", "mas", "mp")):
            setting = 1.0 if section.switch(key) else None
            model = replace(model, settings={**model.settings, name: setting})
            fixed.add(Parameter(name))
            continue
        for parameter in _parameters(section, key, model):
            model = _with_value(model, parameter, section.number(key, 0, *bounds(parameter.name)))
            fixed.add(parameter)
    return model, fixed


def _with_value(model: Model, parameter: Parameter, value: float) -> Model:
    name, of = parameter
    if not of:
        return replace(model, settings={**model.settings, name: value})
    if name == "similarity":
        return replace(model, similarities={**model.similarities, (of[0], of[1]): value})
    if name == "sji":
        return replace(model, strengths={**model.strengths, (of[0], of[1]): value})
    if name == "base-level":
        chunk = replace(model.chunks[of[0]], base_level=value)
        return replace(model, chunks={**model.chunks, of[0]: chunk})
    rule = model.productions[of[0]]
    rule = replace(rule, parameters={**rule.parameters, name: value})
    return replace(model, productions={**model.productions, of[0]: rule})


def _count(section: Section, model: Model) -> dict[str, int]:
    overruled = {}
    for key in section.values:
        kind, _, name = " ".join(str(key).lower().split()).partition(" ")
        if kind == "production":
            with section.blaming(key):
                item = f"{kind} {model.known(kind, name, model.productions)}"
        elif kind == "chunk" and " " not in name:
            with section.blaming(key):
                item = f"{kind} {model.known(kind, name, model.chunks)}"
        elif name:
            item = f"{kind} {name}"  # A chunk made in a run, or an association, as it is listed.
        else:
            item = str(_parameters(section, key, model)[0])
        overruled[item] = section.whole(key, 0, 0, 100)
    return overruled
