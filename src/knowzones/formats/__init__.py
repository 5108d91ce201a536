"""Files in and out.

`read(source, options)` gives a `Reading` or raises `InputError`. `preview` never raises: a failed
reading carries its `error` beside the columns and sample rows, so that the user can correct them.
"""

from knowzones.formats.reader import preview, preview_together, read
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
