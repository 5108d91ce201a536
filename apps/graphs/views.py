from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from knowzones.engine.zones.vocabulary import Link
from knowzones.errors import InputError

from ..courses.api import Course, Request, Role, User, course_view
from . import api
from .address import Address
from .page import page_context


@never_cache
@course_view()
def graph(request: Request, course: Course) -> HttpResponse:
    """Every edit is posted to the page it was made on, which a refusal then shows unchanged."""
    can_edit = request.membership.role == Role.INSTRUCTOR
    outcome: dict[str, Any] = {}
    if request.method == "POST":
        if not can_edit:
            raise PermissionDenied("Only the course's instructors can edit its concepts.")
        try:
            if not (news := _edit(course, request.user, request.POST)):
                return redirect(request.get_full_path())
            outcome = {"news": news}
        except InputError as error:
            outcome = {"refusal": error, "sent": request.POST}
    context = page_context(course, Address.of(course, request.GET), request.GET.get("search", ""))
    return render(request, "graphs/graph.html", context | outcome | {"can_edit": can_edit})


@require_safe
@course_view()
def export(request: Request, course: Course, suffix: str) -> FileResponse:
    return api.download_graph(course, suffix, Address.of(course, request.GET).scope)


def _edit(course: Course, author: User, form: QueryDict) -> str:
    """Make the edit that the form names. Returns any news that the history will not tell."""
    text, drop = form.get("text", ""), form.getlist("drop")

    def number(name: str) -> int:
        if not (value := form.get(name, "")).isdecimal() or len(value) > 18:
            raise InputError("That could not be understood. Reload the page and try again.")
        return int(value)

    def row(rows: Any, name: str) -> Any:
        if not (found := rows.filter(pk=number(name)).first()):
            raise InputError(f"That {name} is no longer there.")
        return found

    def concept() -> api.Concept:
        return row(api.concepts_of(course), "concept")

    match action := form.get("do"):
        case "undo":
            return f"Undone. {api.undo_edit(course, number('edit')).summary}"
        case "redo":
            edit = api.redo_edit(course, number("edit"))
        case "type":
            edit = api.type_lines(course, author, text, drop)
        case "needs":
            edit = api.type_needs(concept(), author, text, number("level"), drop)
        case "syllabus":
            edit = api.save_syllabus(course, author, text, form.get("base", ""), drop)
        case "relevel" | "unlink":
            found = row(course.links, "link")
            link = Link(found.prerequisite.name, found.concept.name, found.level)
            level = number("level") if action == "relevel" else None
            edit = api.edit_link(course, author, link, level, drop)
        case "unrelate":
            found = row(course.relations, "relation")
            kind = api.Relation.Kind(found.kind)
            statement = api.Statement(found.concept.name, kind, found.whole.name)
            edit = api.unrelate(course, author, statement)
        case "describe":
            edit = api.edit_concept(concept(), author, form.get("name", ""), text)
        case "merge":
            edit = api.merge(concept(), author, text)
        case "delete":
            edit = api.delete(concept(), author)
        case _:
            raise InputError("That could not be understood. Reload the page and try again.")
    return "" if edit.pk else "Nothing changed: the graph has that already."
