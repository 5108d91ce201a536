from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from .. import api
from ..forms import CourseForm
from ..navigation import tabs_for


def home(request: api.Request) -> HttpResponse:
    return render(request, "courses/home.html", {"memberships": api.memberships_of(request.user)})


def create(request: api.Request) -> HttpResponse:
    form = CourseForm(request.POST or None)
    if form.is_valid():
        return redirect("courses:course", api.create_course(request.user, **form.cleaned_data).pk)
    return render(request, "courses/create.html", {"form": form})


@api.course_view()
def first_page(request: api.Request, course: api.Course) -> HttpResponse:
    return redirect(tabs_for(request)[0].url)


@api.course_view(api.Role.INSTRUCTOR)
def settings(request: api.Request, course: api.Course) -> HttpResponse:
    form = CourseForm(request.POST or None, initial={"name": course.name, "term": course.term})
    if form.is_valid():
        api.rename_course(course, **form.cleaned_data)
        messages.success(request, "The course is saved.")
        return redirect("courses:settings", course.pk)
    return render(request, "courses/settings.html", {"form": form})
