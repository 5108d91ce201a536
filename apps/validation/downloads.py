"""Tables as files."""

from collections.abc import Mapping

import pandas as pd
from django.http import FileResponse, Http404

from ..courses.api import download_table


def download_of(tables: Mapping[str, pd.DataFrame], file: str) -> FileResponse:
    """`NAME.csv` is that table, and `NAME.xlsx` a workbook of all, starting with that one."""
    name, _, suffix = file.rpartition(".")
    if name not in tables:
        raise Http404
    first = tables[name]
    return download_table({name: first, **tables} if suffix == "xlsx" else first, name, suffix)
