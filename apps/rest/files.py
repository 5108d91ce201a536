"""Replies that are files."""

from io import BytesIO

import pandas as pd
from django.http import FileResponse

from knowzones.formats import write_csv, write_xlsx


def download(content: bytes, name: str) -> FileResponse:
    return FileResponse(BytesIO(content), as_attachment=True, filename=name)


def download_table(table: pd.DataFrame, stem: str, suffix: str) -> FileResponse:
    (write_csv if suffix == "csv" else write_xlsx)(table, file := BytesIO())
    return download(file.getvalue(), f"{stem}.{suffix}")
