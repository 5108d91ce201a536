"""One module for each part of a `Reading`, in the order in which they are applied.

A part has `apply(run)`, which returns a JSON record of what it did, or None if the file holds
nothing for it. It may also have:

- `undo(upload, record, later)`, given its records from the imports applied since;
- `check(record)`, for what must hold once all parts have been applied or undone;
- `tidy(course, undone, applied)`, given its records from all imports in each state, to delete
  what an undone import created once nothing uses it.
"""

from types import ModuleType

from . import (
    attempts,
    bonuses,
    comments,
    contents,
    grading,
    links,
    mapping,
    marks,
    pairing,
    questions,
    students,
    tags,
)

# The keys are stored in `Import.changes`.
PARTS: dict[str, ModuleType] = {
    "students": students,
    "pairing": pairing,
    "questions": questions,
    "contents": contents,
    "attempts": attempts,
    "marks": marks,
    "bonuses": bonuses,
    "grading": grading,
    "map": mapping,
    "links": links,
    "tags": tags,
    "comments": comments,
}
