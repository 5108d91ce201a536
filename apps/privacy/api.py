"""What the privacy app offers."""

from .erasing import delete_course, erase_student
from .exporting import export_student
from .models import Entry
from .reading import as_table, entries_by, entries_of

__all__ = [
    "Entry",
    "as_table",
    "delete_course",
    "entries_by",
    "entries_of",
    "erase_student",
    "export_student",
]
