"""How specific a parameter is, and how users write that."""

import math
import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from knowzones.errors import InputError

from .log import Log
from .models import EMISSIONS, Model, Parameter

Columns = tuple[str, ...]
Split = Columns | float
"""The columns whose groups each get a value (no columns: one value for all), or a constant."""
Parameterization = dict[str, Split]

NONE: Columns = ()


def split_text(split: Split) -> str:
    return ("+".join(split) or "none") if isinstance(split, tuple) else f"{split:.12g}"


def splits_text(splits: Parameterization) -> dict[str, str]:
    return {name: split_text(split) for name, split in splits.items()}


def parse_split(given: str | float, log: Log) -> Split:
    text = str(given).strip()
    if text.lower() == "none":
        return NONE
    if found := _columns(text.split("+"), log.column_names):
        return product(found, log)
    try:
        return float(text)
    except ValueError:
        unknown = next(part for part in text.split("+") if not _columns([part], log.column_names))
    close = get_close_matches(unknown.strip(), log.column_names, 1)
    hint = f"Did you mean {close[0]!r}?" if close else f"There are: {', '.join(log.column_names)}"
    raise InputError(f"there is no column {unknown.strip()!r} to split by. {hint}", file=log.name)


def columns_named(given: str | float, header: Sequence[str]) -> list[str]:
    """The columns that a split needs, before the log is read. Some may be outside the header."""
    text = str(given).strip()
    if found := _columns(text.split("+"), header):
        return found
    try:
        float(text)
    except ValueError:
        return [] if text.lower() == "none" else [part.strip() for part in text.split("+")]
    return []


def product(columns: Sequence[str], log: Log) -> Columns:
    """In the log's own order, so that one product has one name."""
    return tuple(name for name in log.column_names if name in columns)


def named_splits(model: Model, given: Mapping[str, str | float], log: Log) -> Parameterization:
    """The splits of the parameters that `given` names, one by one or by role."""
    roles = [parameter.role for parameter in model.parameters]
    known = list(dict.fromkeys(["all", *roles, *model.names]))
    spelled = {name.lower(): name for name in known}
    parsed = {}
    for name, split in given.items():
        if name.strip().lower() not in spelled:
            cause = f"{model.name} has no parameter {name!r}. Choose from {', '.join(known)}"
            raise InputError(cause)
        parsed[spelled[name.strip().lower()]] = parse_split(split, log)
    chosen = {}
    for parameter in model.parameters:
        names = [parameter.name, parameter.role, *(["all"] if parameter.constant is None else [])]
        if named := [parsed[name] for name in names if name in parsed]:
            chosen[parameter.name] = named[0]
            _check_constant(model, parameter, named[0])
    return chosen


def completed(model: Model, chosen: Parameterization, rest: Split) -> Parameterization:
    """`rest` goes to each parameter that is neither chosen nor a constant of the model."""
    return {
        p.name: chosen.get(p.name, rest if p.constant is None else float(p.constant))
        for p in model.parameters
    }


def describe(splits: Mapping[str, str]) -> str:
    """Such as "know, learn by skill; guess by item; slip pooled; forget = 0"."""
    sharing: dict[str, list[str]] = {}
    for name, text in splits.items():
        role = name.partition("_")[0]
        alike = all(t == text for n, t in splits.items() if n.partition("_")[0] == role)
        sharing.setdefault(text, []).append(role if alike else name)
    constants = [text for text in sharing if re.fullmatch(r"-?[\d.]+(e[+-]\d+)?", text)]
    free = [text for text in sharing if text not in constants]
    phrases = []
    for text in [*sorted(free, key="none".__eq__), *constants]:
        names = ", ".join(dict.fromkeys(sharing[text]))
        how = f"= {text}" if text in constants else "pooled" if text == "none" else f"by {text}"
        phrases.append(f"{'all' if free == [text] else names} {how}")
    return "; ".join(phrases)


def _columns(parts: Sequence[str], names: Sequence[str]) -> list[str]:
    """The columns that `parts` spell, or none. A column's own name may hold a plus sign."""
    for end in range(len(parts), 0, -1):
        text = "+".join(parts[:end]).strip()
        found = [text] if text in names else [n for n in names if _plain(n) == _plain(text)]
        rest = _columns(parts[end:], names) if found else []
        if found and (rest or end == len(parts)):
            return [found[0], *rest]
    return []


def _plain(name: str) -> str:
    return re.sub(r"[\s_]+", "", name).casefold()


def _check_constant(model: Model, parameter: Parameter, split: Split) -> None:
    if isinstance(split, tuple):
        return
    if not math.isfinite(split):
        raise InputError(f"{parameter.name} cannot be the constant {split}")
    if not model.predicts_latency and not 0 <= split <= 1 - 1e-9 * (parameter.role in EMISSIONS):
        top = "below 1" if parameter.role in EMISSIONS else "at most 1"
        raise InputError(f"{parameter.name} is a probability: at least 0 and {top}, not {split:g}")
