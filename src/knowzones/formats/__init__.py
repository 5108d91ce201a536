"""Files in and out.

`read(source, options)` gives a `Reading` or raises `InputError`. `preview` never raises: a failed
reading carries its `error` beside the columns and sample rows, so that the user can correct them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from knowzones.formats.reading import (
    IGNORE,
    KINDS,
    AnswerEntry,
    Column,
    ConceptEntry,
    Decision,
    LinkEntry,
    MapEntry,
    Marks,
    Option,
    QuestionEntry,
    Reading,
    RelationEntry,
    StudentEntry,
    TagEntry,
)
from knowzones.formats.source import LIMITS, ReadOptions, Source
from knowzones.formats.writing import write_csv, write_xlsx

# The readers of every course format load on first use: a practice log needs none of them.
if TYPE_CHECKING:
    from knowzones.formats.reader import preview, preview_together, read
else:

    def __getattr__(name: str) -> object:
        if name not in ("preview", "preview_together", "read"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.reader"), name)


__all__ = [
    "IGNORE",
    "KINDS",
    "LIMITS",
    "AnswerEntry",
    "Column",
    "ConceptEntry",
    "Decision",
    "LinkEntry",
    "MapEntry",
    "Marks",
    "Option",
    "QuestionEntry",
    "ReadOptions",
    "Reading",
    "RelationEntry",
    "Source",
    "StudentEntry",
    "TagEntry",
    "preview",
    "preview_together",
    "read",
    "write_csv",
    "write_xlsx",
]
