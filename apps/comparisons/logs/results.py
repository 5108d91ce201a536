"""A finished analysis as a report, as tables and as files."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from knowzones.engine.tracing.results import Findings, Traced
from knowzones.reports.page import Report
from knowzones.reports.tracing import search_report, trace_report
from knowzones.reports.tracing_tables import search_tables, trace_tables

from ..downloads import Downloads
from ..models import Analysis


@dataclass(frozen=True)
class Results(Downloads):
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


def results_of(analysis: Analysis) -> Results | None:
    """None until it has finished."""
    if analysis.result is None:
        return None
    record = Findings if analysis.verb == Analysis.Verb.SEARCH else Traced
    return Results(analysis, record.from_json(analysis.result))
