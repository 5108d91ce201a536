"""What a data set reads as, kept as JSON so that no list or page has to read the file again."""

from collections.abc import Sequence
from typing import Any

from knowzones.errors import InputError
from knowzones.formats.cells.numbers import PLAIN
from knowzones.formats.logs import DateOrderNeeded, LogOptions, LogReading
from knowzones.formats.logs.columns import is_missing

from ..models import DataSet
from .inputs import Inputs, table_of

EXAMPLES = 3
LONGEST_CELL = 60


def preview_of(data_set: DataSet) -> dict[str, Any]:
    """A file that is no table at all raises. Any other fault is for the owner to correct."""
    table = table_of(str(data_set.key), LogOptions(**data_set.options))
    preview: dict[str, Any] = {
        "header": table.header,
        "sample": [[cell[:LONGEST_CELL] for cell in row] for row in table.sample],
        "sheets": table.sheets,
        "skill_models": list(table.skill_models),
        "title": table.layout.title,
    }
    try:
        preview["roles"] = {role: table.header[at] for role, at in table.roles.items()}
        preview["skill_model"] = table.skill_model
        reading = Inputs.of(data_set).read().train
    except InputError as error:
        return preview | {"error": str(error), "ask_dates": isinstance(error, DateOrderNeeded)}
    return preview | {
        "counts": reading.counts,
        "left_out": sum(reading.left_out.values()),
        "notices": reading.notices,
        "columns": _columns(reading),
    }


def _columns(reading: LogReading) -> list[dict[str, Any]]:
    columns = []
    for name in reading.log.column_names:
        labels = reading.log.column(name).labels
        numeric = name in reading.log.columns and len(labels) > 2 and _numbers(labels)
        columns.append(
            {
                "name": name,
                "groups": len(labels),
                "examples": [label[:LONGEST_CELL] for label in labels[:EXAMPLES]],
                "binnable": numeric or name in reading.options.bins,
            }
        )
    # A column that has a role becomes one to split by once it is binned.
    length = reading.roles.get("length")
    if length and length not in reading.log.columns:
        columns.append({"name": length, "groups": 0, "examples": [], "binnable": True})
    return columns


def _numbers(labels: Sequence[str]) -> bool:
    return all(PLAIN.fullmatch(label) or is_missing(label) for label in labels)
