"""Tables as files."""

from collections.abc import Mapping
from io import BytesIO

import pandas as pd
from django.http import FileResponse, Http404

from knowzones.formats import write_csv, write_xlsx

from ..courses.api import download


def download_of(tables: Mapping[str, pd.DataFrame], file: str) -> FileResponse:
    """`NAME.csv` is that table, and `NAME.xlsx` a workbook of all, starting with that one."""
    name, _, suffix = file.rpartition(".")
    if name not in tables or suffix not in ("csv", "xlsx"):
        raise Http404
    data = BytesIO()
    if suffix == "csv":
        write_csv(tables[name], data)
    else:
        write_xlsx({name: tables[name], **tables}, data)
    return download(data.getvalue(), file)
