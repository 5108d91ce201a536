"""Files that wait for their preview to be accepted."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from knowzones.errors import InputError
from knowzones.formats import LIMITS, ReadOptions, Source

from ..courses.api import Course, User, lock
from .models import Import

MOST_FILES = 20


def check_sizes(sizes: Sequence[tuple[str, int]]) -> None:
    """Refuse files, given by name and size, before any of them is read."""
    if not sizes:
        raise InputError("Choose at least one file.")
    if len(sizes) > MOST_FILES:
        raise InputError(f"One upload takes at most {MOST_FILES} files.")
    for name, size in sizes:
        LIMITS.check("size", size, name)


@transaction.atomic
def receive(
    course: Course, author: User | None, files: Sequence[Source], batch: UUID | None = None
) -> UUID:
    """Keep files for a preview, in a new batch or beside those of `batch`.

    A file takes the place of a waiting one of its name: it is that file, corrected.
    """
    if batch:
        lock(course)  # See `discard`.
    batch = batch or uuid4()
    waiting(course, batch).filter(name__in=[file.name for file in files]).delete()
    earlier = [(name, 0) for name in waiting(course, batch).values_list("name", flat=True)]
    check_sizes([*earlier, *((file.name, len(file.data)) for file in files)])
    for file in files:
        name, options = file.name[:255], _rubric_as_before(course, file.name)
        course.imports.create(
            author=author, batch=batch, name=name, data=file.data, options=options
        )
    return batch


def _rubric_as_before(course: Course, name: str) -> dict[str, Any]:
    """An export that comes again, after a regrade, starts with its rubric mapped as it was."""
    earlier = course.imports.filter(name=name, state=Import.State.APPLIED).defer("changes").last()
    return {"answers": earlier.rubric_replies} if earlier and earlier.rubric_replies else {}


def waiting(course: Course, batch: UUID) -> QuerySet[Import]:
    return course.imports.filter(batch=batch, state=Import.State.WAITING)


@transaction.atomic
def discard(course: Course, batch: UUID, import_id: int | None = None) -> bool:
    """Discard one waiting file, or else the whole batch. Returns whether there was any."""
    lock(course)  # A file that is being applied looks as if it were waiting until that commits.
    files = waiting(course, batch)
    return bool((files if import_id is None else files.filter(pk=import_id)).delete()[0])


def imports_of(course: Course) -> QuerySet[Import]:
    """Latest first, by `when` each was applied or else uploaded."""
    imports = course.imports.select_related("author").defer("changes")
    return imports.annotate(when=Coalesce("applied_at", "uploaded_at")).order_by("-when", "-pk")


def revise(upload: Import, replies: Mapping[str, str]) -> None:
    """Note what the user has said about a waiting file. Unknown names are passed over.

    The names are `format`, `encoding`, `sheet`, `role:POSITION`, `answer:KEY` for a decision of
    the reader's, and `choice:KEY` for one about where the file goes.
    """
    options, choices = ReadOptions.from_json(upload.options), dict(upload.choices)
    for name, value in replies.items():
        match name.partition(":"):
            case "choice", _, key:
                choices[key] = value
            case "answer", _, key:
                options = replace(options, answers={**options.answers, key: value})
            case "role", _, position if position.isdecimal():
                options = replace(options, roles={**options.roles, int(position): value})
    # What was said about one table's columns does not hold for another's.
    if "format" in replies:
        options = replace(options, format=replies["format"], roles={}, answers={})
    if "sheet" in replies:
        options = ReadOptions(sheet=replies["sheet"])
    if "encoding" in replies:
        options = replace(options, encoding=replies["encoding"])
    still_waiting = Import.objects.filter(pk=upload.pk, state=Import.State.WAITING)
    still_waiting.update(options=options.to_json(), choices=choices)
