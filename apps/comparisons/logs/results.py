"""A finished analysis as a report, as tables and as files."""

import io
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from knowzones.engine.tracing.results import Findings, Traced
from knowzones.formats import write_csv, write_xlsx
from knowzones.reports.page import Report
from knowzones.reports.tracing import search_report, trace_report
from knowzones.reports.tracing_tables import search_tables, trace_tables

from ..models import Analysis

REPORT, WORKBOOK = "report.html", "results.xlsx"


@dataclass(frozen=True)
class Results:
    analysis: Analysis
    found: Findings | Traced

    @property
    def traced(self) -> Traced:
        return self.found.best if isinstance(self.found, Findings) else self.found

    def report(self) -> Report:
        analysis = self.analysis
        files = [analysis.data_set.name, *filter(None, [analysis.inputs["test_name"]])]
        notices = ["The data are simulated."] * analysis.data_set.simulated + analysis.notices
        if isinstance(self.found, Findings):
            return search_report(self.found, files, notices)
        return trace_report(self.found, files, notices)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        found = self.found
        return search_tables(found) if isinstance(found, Findings) else trace_tables(found)

    @property
    def file_names(self) -> list[str]:
        return [REPORT, WORKBOOK, *self.tables]

    def file(self, name: str) -> bytes:
        if name == REPORT:
            return self.report().html().encode()
        file = io.BytesIO()
        if name == WORKBOOK:
            write_xlsx({csv.removesuffix(".csv"): rows for csv, rows in self.tables.items()}, file)
        else:
            write_csv(self.tables[name], file)
        return file.getvalue()


def results_of(analysis: Analysis) -> Results | None:
    """None until it has finished."""
    if analysis.result is None:
        return None
    record = Findings if analysis.verb == Analysis.Verb.SEARCH else Traced
    return Results(analysis, record.from_json(analysis.result))
