"""The files that every research result can be taken away as."""

from abc import ABC, abstractmethod

import pandas as pd
from django.http import FileResponse, Http404

from knowzones.reports.page import Report

from ..courses.api import download, download_table

REPORT, WORKBOOK = "report.html", "results.xlsx"


class Downloads(ABC):
    @abstractmethod
    def report(self) -> Report: ...

    @property
    @abstractmethod
    def tables(self) -> dict[str, pd.DataFrame]:
        """By the name of each one's CSV file."""

    @property
    def file_names(self) -> list[str]:
        return [REPORT, WORKBOOK, *self.tables]


def download_result(results: Downloads | None, name: str) -> FileResponse:
    """One of the `file_names`. A run that has not finished has none."""
    if results is None or name not in results.file_names:
        raise Http404
    if name == REPORT:
        return download(results.report().html().encode(), name)
    sheets = {csv.removesuffix(".csv"): rows for csv, rows in results.tables.items()}
    stem, _, suffix = name.rpartition(".")
    return download_table(sheets if name == WORKBOOK else sheets[stem], stem, suffix)
