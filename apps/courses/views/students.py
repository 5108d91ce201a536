from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from .. import api
from ..forms import SearchForm

PAGE_SIZE = 50


@api.course_view(api.Role.INSTRUCTOR)
def roster(request: api.Request, course: api.Course) -> HttpResponse:
    form = SearchForm(request.GET)
    if not form.is_valid():
        raise BadRequest("unusable search")
    query = form.cleaned_data["q"]
    students = api.search_students(course, query).prefetch_related("identifiers")
    page = Paginator(students, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "course": course,
        "page": page,
        "query": query,
        "has_names": course.students.exclude(name="").exists(),
        "has_sections": course.students.exclude(section="").exists(),
        "has_other_ids": course.identifiers.count() > course.students.count(),
    }
    return render(request, "courses/students.html", context)
