"""A finished run, stored as it was first shown, so that no later edit or release changes it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from knowzones.reports.page import Chart, Column, Note, Report, Section, Table

from ..downloads import Downloads
from ..models import Run

FORMAT = 1


def record(report: Report, tables: Mapping[str, pd.DataFrame], summary: Mapping[str, Any]) -> str:
    """JSON as Python writes it, with NaN and in order, neither of which a JSON column keeps."""
    kinds = [[block.kind for block in section.blocks] for section in report.sections]
    rows = {f"{name}.csv": table.to_dict("list") for name, table in tables.items()}
    return json.dumps(
        {
            "format": FORMAT,
            "report": asdict(report),
            "kinds": kinds,
            "tables": rows,
            "summary": summary,
        },
        default=lambda number: number.item(),
    )


@dataclass(frozen=True)
class RunResults(Downloads):
    stored: Mapping[str, Any]

    @property
    def summary(self) -> dict[str, Any]:
        return self.stored["summary"]

    def report(self) -> Report:
        report = self.stored["report"]
        sections = [
            Section(
                section["title"],
                section["lead"],
                list(map(_block, kinds, section["blocks"], strict=True)),
            )
            for section, kinds in zip(report["sections"], self.stored["kinds"], strict=True)
        ]
        return Report(**report | {"sections": sections})

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: pd.DataFrame(columns) for name, columns in self.stored["tables"].items()}


def results_of_run(run: Run) -> RunResults | None:
    """None until it has finished."""
    return RunResults(json.loads(run.result)) if run.result else None


def _block(kind: str, fields: dict[str, Any]) -> Table | Chart | Note:
    if kind == Table.kind:
        return Table([Column(**column) for column in fields["columns"]], fields["rows"])
    return Chart(**fields) if kind == Chart.kind else Note(**fields)
