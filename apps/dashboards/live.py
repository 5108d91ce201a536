"""Pages that keep themselves up to date. See static/dashboards/live.js for the other half."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

from ..courses.api import Course, Request
from ..inference.api import Result, status_of


def live_page(
    request: Request,
    course: Course,
    template: str,
    context: Callable[[Result | None], dict[str, Any]],
) -> HttpResponse:
    """Render the newest result, or answer 204 without loading it if the browser has this page."""
    status = status_of(course)
    shown = f"{status.run and status.run.id} {status.state} {request.get_full_path()}"
    stamp = sha256(shown.encode()).hexdigest()[:16]
    if request.headers.get("X-Stamp") == stamp:
        response = HttpResponse(status=204)
    else:
        frame = {"course": course, "status": status, "stamp": stamp}
        response = render(request, template, frame | context(status.result))
    add_never_cache_headers(response)
    return response
