from tempfile import TemporaryFile
from typing import Any

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from knowzones.engine.zones.assessment import Settings
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Skill
from knowzones.formats import write_csv
from knowzones.verbs.assess import AssessResult

from ..courses.api import Course, Request, Role, course_view
from ..graphs.api import chapters_of
from ..inference.api import Result, result_of, status_of
from .grid import Choices, Grid
from .guidance import setup_of
from .lenses import LENSES
from .live import live_page
from .ordering import roster_of
from .picture import picture_of
from .profile import Profile


@course_view(Role.INSTRUCTOR)
def class_page(request: Request, course: Course) -> HttpResponse:
    def context(result: Result | None) -> dict[str, Any]:
        grid = None
        if result and result.assessed.any():
            choices = Choices.of(request.GET)
            grid = Grid(result, roster_of(course, choices.student), chapters_of(course), choices)
        return {"grid": grid, "lenses": LENSES.values(), "setup": setup_of(course)}

    return live_page(request, course, "dashboards/class.html", context)


@course_view(Role.INSTRUCTOR)
def student_page(request: Request, course: Course, student_id: int) -> HttpResponse:
    student = get_object_or_404(course.students, pk=student_id)
    level = {str(level): level for level in LEVEL_NAMES}.get(request.GET.get("level", ""))
    opened = Skill(request.GET.get("concept", ""), level) if level else None

    def context(result: Result | None) -> dict[str, Any]:
        roster = roster_of(course)
        place = [person.id for person in roster].index(student.pk)
        profile = None
        row = result.rows.get(student.pk) if result else None
        if result and row is not None and result.assessed[row]:
            profile = Profile(result, row, chapters_of(course), opened)
        return {
            "person": roster[place],
            "previous": roster[place - 1] if place else None,
            "next": roster[place + 1] if place + 1 < len(roster) else None,
            "place": place + 1,
            "class_size": len(roster),
            "profile": profile,
            "picture": profile and picture_of(profile),
            "levels": LEVEL_NAMES,
        }

    return live_page(request, course, "dashboards/student.html", context)


@never_cache
@course_view(Role.INSTRUCTOR)
def zones_csv(request: Request, course: Course) -> FileResponse:
    run = status_of(course).run
    if not run:
        raise Http404("This course has no zones yet.")
    table = AssessResult(result_of(run.id).assessment, Settings(**run.settings), (), ()).zones
    file = TemporaryFile()  # noqa: SIM115 - The response closes it. It can be hundreds of megabytes.
    write_csv(table, file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename="zones.csv")
