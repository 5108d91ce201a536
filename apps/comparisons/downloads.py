"""The files that every research result can be taken away as."""

import io
from abc import ABC, abstractmethod

import pandas as pd

from knowzones.formats import write_csv, write_xlsx
from knowzones.reports.page import Report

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

    def file(self, name: str) -> bytes:
        if name == REPORT:
            return self.report().html().encode()
        file = io.BytesIO()
        if name == WORKBOOK:
            write_xlsx({csv.removesuffix(".csv"): rows for csv, rows in self.tables.items()}, file)
        else:
            write_csv(self.tables[name], file)
        return file.getvalue()
