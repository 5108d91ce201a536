"""The files that a run started from, kept as the zip that its owner can download."""

import io
import re
from collections.abc import Iterable
from pathlib import PureWindowsPath
from zipfile import ZIP_DEFLATED, ZipFile

from knowzones.formats import Source

STUDY_FILE = "study.toml"


def pack(files: Iterable[Source]) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.name, file.data)
    return packed.getvalue()


def unpack(snapshot: bytes | memoryview) -> dict[str, Source]:
    with ZipFile(io.BytesIO(snapshot)) as archive:
        return {name: Source(name, archive.read(name)) for name in archive.namelist()}


def plain_stem(name: str) -> str:
    """A name without folder or suffix, safe on any system and in a command."""
    return re.sub(r"[^\w.-]+", "-", PureWindowsPath(name).stem)[:100].strip(".-") or "file"
