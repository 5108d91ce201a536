"""`knowzones inspect`, for a practice log."""

import json
from collections.abc import Mapping
from pathlib import Path

from knowzones.cli.sections import in_sections
from knowzones.errors import InputError
from knowzones.formats import LIMITS
from knowzones.formats.logs import ROLES, LogOptions, open_log, read_log
from knowzones.phrases import listed

LOG = "log"


def is_log(file: Path, sheet: str, encoding: str) -> bool:
    try:
        return not open_log(file, LogOptions(sheet=sheet, encoding=encoding), limits=LIMITS).missing
    except InputError:  # The reader of every other kind of file has its own say.
        return False


def describe_log(
    file: Path, sheet: str, encoding: str, answers: Mapping[str, str], *, as_json: bool
) -> str:
    """`answers` may name the column of a role, the `skill-model` and the order of `dates`."""
    columns = dict(answers)
    dates, skill_model = columns.pop("dates", ""), columns.pop("skill-model", "")
    options = LogOptions(
        columns=columns, dates=dates, skill_model=skill_model, sheet=sheet, encoding=encoding
    )
    table = open_log(file, options)
    reading = read_log(table)
    if as_json:
        summary = {
            "file": table.file,
            "format": reading.format,
            "kind": LOG,
            **reading.counts,
            "concepts": reading.counts["skills"],
            "left_out": reading.left_out,
            "notices": reading.notices,
            "columns": [{"header": name, "role": role} for role, name in reading.roles.items()],
            "split_by": reading.log.column_names,
            "skill_models": list(table.skill_models),
        }
        return json.dumps(summary, indent=2)
    sections = {
        "Holds": [f"{thing}: {count:,}" for thing, count in reading.counts.items()],
        "Columns": [f"{ROLES[role]}: {header}" for role, header in reading.roles.items()],
        "Can be split by": [listed(reading.log.column_names, 30)],
        "Notices": list(reading.notices),
    }
    return in_sections(f"{table.file}: {reading.title}", sections)
