"""Responses that the browser saves as a file."""

import re
from collections.abc import Callable, Mapping
from io import BytesIO
from mimetypes import guess_type
from tempfile import TemporaryFile

import pandas as pd
from django.http import FileResponse, Http404

from knowzones.formats import write_csv, write_xlsx

_WRITERS: dict[str, Callable[..., None]] = {"csv": write_csv, "xlsx": write_xlsx}


def download(content: bytes, name: str) -> FileResponse:
    # A user may have chosen the name, and no type that a browser runs should follow from it.
    runnable = re.search("script|css", guess_type(name)[0] or "")
    kind = "application/octet-stream" if runnable else None
    return FileResponse(BytesIO(content), as_attachment=True, filename=name, content_type=kind)


def download_table(
    table: pd.DataFrame | Mapping[str, pd.DataFrame], stem: str, suffix: str
) -> FileResponse:
    """As `csv`, or as `xlsx`, which takes several by sheet. No text is run as a formula."""
    if suffix not in _WRITERS:
        raise Http404
    file = TemporaryFile()  # noqa: SIM115 - The response closes it. It can be hundreds of megabytes.
    try:
        _WRITERS[suffix](table, file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{stem}.{suffix}")
