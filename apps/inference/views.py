from dataclasses import asdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from ..courses.api import Course, Request, Role, course_view
from . import api
from .forms import SettingsForm


@course_view(Role.INSTRUCTOR)
def method(request: Request, course: Course) -> HttpResponse:
    form = SettingsForm(request.POST or None, initial=asdict(api.settings_of(course)))
    if form.is_valid():
        api.change_settings(course, form.settings)
        messages.success(request, "The probability settings are saved.")
        return redirect("courses:course", course.pk)
    return render(request, "inference/method.html", {"course": course, "form": form})


@require_POST
@course_view(Role.INSTRUCTOR)
def refresh(request: Request, course: Course) -> HttpResponse:
    api.refresh(course)
    return HttpResponse(status=204)
