"""Files in and out.

`read(source, options)` gives a `Reading` or raises `InputError`. `preview` never raises: a failed
reading carries its `error` beside the columns and sample rows, so that the user can correct them.
"""

from knowzones.formats.reader import preview, read
from knowzones.formats.reading import (
    IGNORE,
    KINDS,
    Column,
    Decision,
    LinkEntry,
    MapEntry,
    Marks,
    QuestionEntry,
    Reading,
    StudentEntry,
    TagEntry,
)
from knowzones.formats.source import LIMITS, ReadOptions, Source
from knowzones.formats.writing import write_csv, write_xlsx

__all__ = [
    "IGNORE",
    "KINDS",
    "LIMITS",
    "Column",
    "Decision",
    "LinkEntry",
    "MapEntry",
    "Marks",
    "QuestionEntry",
    "ReadOptions",
    "Reading",
    "Source",
    "StudentEntry",
    "TagEntry",
    "preview",
    "read",
    "write_csv",
    "write_xlsx",
]
