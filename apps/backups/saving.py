"""Writing a backup while the install is in use."""

import json
import os
import tempfile
from itertools import batched
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db.models import BinaryField, DateTimeField, JSONField, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from knowzones import __version__
from knowzones.errors import InputError

from ..responses.api import snapshot
from . import schema
from .layout import FORMAT, MANIFEST, part_name

ROWS_IN_PART = 5000
ROWS_IN_JSON_PART = 50  # One value can be a whole search.
AS_TEXT = (JSONField, DateTimeField)  # To make an object of each would be most of the work.


def back_up(path: Path) -> int:
    """Write the install as it is at one moment to a new file. Returns the number of rows."""
    if path.exists():
        raise InputError("exists already. Choose another name.", file=str(path))
    schema.connect()
    try:
        # The folder is private, and the file takes its name only when it is whole.
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".knowzones-") as folder:
            (draft := Path(folder, "backup")).touch(mode=0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, snapshot():
                    rows = _write(archive)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", file=str(path)) from error
    return rows


def _write(archive: ZipFile) -> int:
    migrations = schema.applied_migrations()
    tables = schema.tables_after(migrations)
    # A mistyped folder or URL must not give a backup that looks good and holds nothing.
    if not schema.in_use(tables):
        raise InputError(
            "This install is empty, so there is nothing to back up. "
            "Check --data-dir and DATABASE_URL."
        )
    written = {
        name: _write_table(archive, name, table)
        for name, table in tables.items()
        if name not in schema.LEFT_OUT
    }
    manifest = {
        "format": FORMAT,
        "release": __version__,
        "made_at": timezone.now().isoformat(),
        "migrations": sorted(migrations),
        "tables": written,
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return sum(table["rows"] for table in written.values())


def _write_table(archive: ZipFile, name: str, table: schema.Table) -> dict[str, Any]:
    columns = schema.columns_of(table)
    fields = list(columns.values())
    binary = [at for at, field in enumerate(fields) if isinstance(field, BinaryField)]
    selected = [
        Cast(f.attname, TextField()) if isinstance(f, AS_TEXT) else f.attname for f in fields
    ]
    size = ROWS_IN_JSON_PART if any(isinstance(f, JSONField) for f in fields) else ROWS_IN_PART

    def with_files_written(number: int, row: tuple[Any, ...]) -> list[Any]:
        values = list(row)
        for at in binary:
            if row[at] is not None:
                values[at] = f"{name}/{number}.{fields[at].column}"
                archive.writestr(values[at], bytes(row[at]), ZIP_STORED)
        return values

    rows = table._base_manager.order_by().values_list(*selected).iterator(1 if binary else size)
    if binary:
        rows = (with_files_written(*numbered) for numbered in enumerate(rows))
    count = parts = 0
    for part in batched(rows, size, strict=False):
        archive.writestr(part_name(name, parts), json.dumps(part, default=str))
        count, parts = count + len(part), parts + 1
    last_id = schema.last_id(table)
    return {"columns": list(columns), "rows": count, "parts": parts, "last_id": last_id}
