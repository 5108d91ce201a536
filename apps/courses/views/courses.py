from django.http import HttpResponse
from django.shortcuts import redirect, render

from ..access import Request, course_view
from ..models import Course
from ..navigation import tabs_for


def home(request: Request) -> HttpResponse:
    memberships = request.user.memberships.select_related("course").order_by("-course__created_at")
    return render(request, "courses/home.html", {"memberships": memberships})


@course_view()
def first_page(request: Request, course: Course) -> HttpResponse:
    return redirect(tabs_for(request)[0].url)
