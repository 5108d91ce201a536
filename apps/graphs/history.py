"""The editor's changes, each of which can be undone, the latest first."""

from collections.abc import Iterator
from contextlib import contextmanager

from knowzones.errors import InputError

from ..courses.api import Course, User, changing
from .changes import recording, revert
from .models import Edit

EDITS_KEPT = 200


class Outdated(InputError):
    """The graph has changed since the user saw it."""


@contextmanager
def editing(course: Course, author: User | None) -> Iterator[Edit]:
    """The block gives the edit its `summary`. One that changed nothing is left unsaved."""
    edit = Edit(course=course, author=author)
    with changing(course):
        with recording(course) as change:
            yield edit
        if change:
            edit.change = change
            edit.save()
            old = list(course.graph_edits.values_list("pk", flat=True)[EDITS_KEPT:])
            course.graph_edits.filter(pk__in=old).delete()


def last_edit(course: Course) -> Edit | None:
    return course.graph_edits.select_related("author").defer("change").first()


def undo_edit(course: Course, edit_id: int) -> Edit:
    """The edit is named, so that a second click or a colleague's edit is never undone unseen."""
    with changing(course):
        edit = course.graph_edits.first()
        if not edit or edit.pk != edit_id:
            raise Outdated("Nothing was undone, because that is no longer the latest edit.")
        try:
            revert(course, edit.change)
        except InputError as error:
            raise InputError(f"That edit cannot be undone. {error}") from error
        edit.delete()
    return edit
