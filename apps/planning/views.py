from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from knowzones.engine.zones.vocabulary import LEVEL_NAMES, UNDERSTAND
from knowzones.errors import InputError

from ..courses.api import Course, Request, Role, course_view
from ..graphs import api as graphs
from . import api
from .forms import CopyForm


@never_cache
@course_view(Role.INSTRUCTOR)
def needs(request: Request, course: Course, pk: int | None = None) -> HttpResponse:
    """Every tested concept, or with `pk` the one row that a reply was typed into."""
    context: dict[str, Any] = {"course": course, "levels": LEVEL_NAMES}
    concept = None if pk is None else get_object_or_404(graphs.concepts_of(course), pk=pk)
    if concept and request.method == "POST":
        sent = request.POST
        level = {str(level): level for level in LEVEL_NAMES}.get(sent.get("level", ""), UNDERSTAND)
        try:
            text, drop = sent.get("text", ""), sent.getlist("drop")
            context["edit"] = graphs.type_needs(concept, request.user, text, level, drop)
        except InputError as error:
            context |= {"refusal": error, "sent": sent}
    context["concepts"] = [each for each in api.weakest_first(course) if pk in (None, each.id)]
    if not pk:
        context["names"] = graphs.concepts_of(course).values_list("name", flat=True)
    return render(request, "planning/needs.html", context)


@course_view(Role.INSTRUCTOR)
def copy(request: Request, course: Course) -> HttpResponse:
    form = CopyForm(request.POST or None, initial={"name": course.name})
    if not form.is_valid():
        return render(request, "planning/copy.html", {"course": course, "form": form})
    new = api.copy_course(course, request.user, **form.cleaned_data)
    messages.success(request, "The course was copied. Upload marks to its exams as they are held.")
    return redirect("exams:list", new.pk)
