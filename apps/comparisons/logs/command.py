"""The command that repeats an analysis on the same files."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from ..models import Analysis, AttributeTable
from .settings import SETTINGS


def command_for(analysis: Analysis) -> str:
    """Quoted for a POSIX shell."""
    words = ["knowzones", analysis.verb, _path(analysis.data_set.name)]
    for option, value in [*_reading(analysis), *_fitting(analysis), ("--out", "results")]:
        words += [option] if value is None else [option, value]
    return shlex.join(words)


def bins_text(bins: int | Sequence[float] | None) -> str:
    """A lone cut keeps its decimal point, which tells it from a number of bins."""
    if bins is None or isinstance(bins, int):
        return str(bins or "")
    return ",".join(str(float(cut)).removesuffix(".0" if len(bins) > 1 else "") for cut in bins)


def _reading(analysis: Analysis) -> Iterator[tuple[str, str]]:
    inputs, options = analysis.inputs, analysis.inputs["options"]
    for role, header in options.get("columns", {}).items():
        yield "--column", f"{role}={header}"
    for name in ("skill_model", "dates", "sheet", "encoding"):
        if options.get(name):
            yield _option(name), options[name]
    for table in AttributeTable.objects.filter(pk__in=inputs["attributes"]):
        yield "--attributes", _path(table.name)
    for column, bins in options.get("bins", {}).items():
        yield "--bin", f"{column}={bins_text(bins)}"
    if inputs["test"]:
        yield "--test", _path(inputs["test_name"])


def _fitting(analysis: Analysis) -> Iterator[tuple[str, str | None]]:
    for name, default in asdict(SETTINGS[analysis.verb]()).items():
        value = analysis.settings.get(name, default)
        if name == "splits":
            yield from (("--split", f"{parameter}={split}") for parameter, split in value.items())
        elif name == "by":
            yield from (("--by", split) for split in value)
        elif name == "bounded":
            yield from [] if value else [("--unbounded", None)]
        elif value != default or name == "model":
            yield _option(name), str(value)


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _path(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name
