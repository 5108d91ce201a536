"""Taking an import back: what it replaced is restored, and work done since is never lost."""

from django.utils import timezone

from knowzones.errors import InputError

from ..courses.api import Course, changing
from .importing import check_parts
from .models import Import
from .parts import PARTS


def undo_import(course: Course, import_id: int) -> Import:
    """Undo all of the import, or raise `InputError` with the reason why that would lose work."""
    with changing(course):
        upload = course.imports.get(pk=import_id)
        if upload.state != Import.State.APPLIED:
            return upload
        applied = course.imports.filter(state=Import.State.APPLIED).order_by("applied_at", "pk")
        in_order = list(applied)
        later = in_order[: in_order.index(upload) : -1]
        try:
            for name, part in PARTS.items():
                if name in upload.changes and hasattr(part, "undo"):
                    since = [(each, each.changes[name]) for each in later if name in each.changes]
                    part.undo(upload, upload.changes[name], since)
            check_parts(upload)
        except InputError as error:
            raise InputError(f"{upload.name} cannot be undone. {error}") from error
        upload.state, upload.undone_at = Import.State.UNDONE, timezone.now()
        upload.save(update_fields=["state", "undone_at"])
        upload.forget_file()  # Students who go with the import could no longer be erased from it.
        _tidy(course)
    return upload


def _tidy(course: Course) -> None:
    """Look at every undone import, since what one created may have been in use until now."""
    undone = course.imports.filter(state=Import.State.UNDONE)
    applied = course.imports.filter(state=Import.State.APPLIED)
    for name, part in reversed(PARTS.items()):
        records = [each.changes[name] for each in undone if name in each.changes]
        if records and hasattr(part, "tidy"):
            part.tidy(course, records, [e.changes[name] for e in applied if name in e.changes])
