"""A zip file, opened in memory and within the limits."""

import io
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Self

from knowzones.errors import InputError
from knowzones.formats.source import LIMITS, Limits, Source

ZIP = b"PK\x03\x04"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Archive:
    file: str
    zip: zipfile.ZipFile

    @classmethod
    def of(cls, source: Source, limits: Limits = LIMITS) -> Self | None:
        """The archive that `source` is, or None if it is no zip file."""
        if not source.data.startswith(ZIP):
            return None
        return cls.open(source.name, io.BytesIO(source.data), limits)

    @classmethod
    def open(cls, name: str, file: IO[bytes], limits: Limits) -> Self:
        try:
            opened = zipfile.ZipFile(file)
        except _DAMAGE as error:
            raise _damaged(name) from error
        limits.check("entries", len(opened.infolist()), name)
        limits.check("unpacked_size", sum(p.file_size for p in opened.infolist()), name)
        return cls(name, opened)

    @property
    def names(self) -> list[str]:
        """Its files, less the hidden ones that macOS adds."""
        files = (name for name in self.zip.namelist() if not name.endswith("/"))
        return [name for name in files if not PurePosixPath(name).name.startswith(".")]

    def read(self, name: str) -> bytes:
        try:
            # Asked for everything, zipfile would inflate past the size that the entry declares.
            with self.zip.open(name) as entry:
                return entry.read(self.zip.getinfo(name).file_size + 1)
        except _DAMAGE as error:
            raise _damaged(self.file) from error


def _damaged(file: str) -> InputError:
    return InputError("the file is damaged, cut short or locked with a password", file=file)
