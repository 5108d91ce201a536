"""The editor's changes, which can be undone, the latest first, and then redone."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet

from knowzones.errors import InputError

from ..courses.api import Course, User, changing
from .changes import digest_of, recording, revert, rows_redone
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
            course.graph_edits.exclude(undone_to="").delete()
            edit.change = change
            edit.save()
            old = list(course.graph_edits.values_list("pk", flat=True)[EDITS_KEPT:])
            course.graph_edits.filter(pk__in=old).delete()


def edits_of(course: Course) -> QuerySet[Edit]:
    """Those that can be undone, the latest first."""
    return course.graph_edits.filter(undone_to="").select_related("author").defer("change")


def last_edit(course: Course) -> Edit | None:
    return edits_of(course).first()


def last_undone(course: Course) -> Edit | None:
    """The edit that can be redone, which it can only while the rows are as its undo left them.

    A merge redone after its concept was put on another question would leave that one behind.
    """
    edit = course.graph_edits.exclude(undone_to="").defer("change").last()
    return edit if edit and edit.undone_to == digest_of(course) else None


def undo_edit(course: Course, edit_id: int) -> Edit:
    """The edit is named, so that a second click or a colleague's edit is never undone unseen."""
    with changing(course):
        edit = last_edit(course)
        if not edit or edit.pk != edit_id:
            raise Outdated("Nothing was undone, because that is no longer the latest edit.")
        try:
            with recording(course) as undoing:
                revert(course, edit.change)
        except InputError as error:
            raise InputError(f"That edit cannot be undone. {error}") from error
        edit.change, edit.undone_to = undoing, digest_of(course)
        edit.save()
    return edit


def redo_edit(course: Course, edit_id: int) -> Edit:
    with changing(course):
        edit = last_undone(course)
        if not edit or edit.pk != edit_id:
            raise Outdated("Nothing was redone, because the graph or a map has changed since.")
        with recording(course) as redoing:
            revert(course, edit.change, announce=rows_redone)
        edit.change, edit.undone_to = redoing, ""
        edit.save()
    return edit
