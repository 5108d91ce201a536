"""The page from which an exam's points are downloaded."""

import numpy as np
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, render

from ..courses.api import Course, Request, Role, course_view
from .points import LAYOUTS, download_points, points_of


@course_view(Role.INSTRUCTOR)
def points(request: Request, course: Course, exam_id: int) -> HttpResponseBase:
    exam = get_object_or_404(course.exams, pk=exam_id)
    layout, drawn = request.GET.get("as", ""), "drawn" in request.GET
    if layout in LAYOUTS:
        return download_points(exam, layout, drawn=drawn)
    found = points_of(exam, drawn=drawn)
    complete, begun = ~np.isnan(found.totals), ~np.isnan(found.points).all(axis=1)
    context = {
        "course": course,
        "exam": exam,
        "drawn": drawn,
        "possible": found.possible,
        "complete": int(complete.sum()),
        "partial": [found.students[at] for at in np.flatnonzero(begun & ~complete).tolist()],
        "absent": int((~begun).sum()),
    }
    return render(request, "responses/points.html", context)
