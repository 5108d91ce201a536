"""Watching a trace, a simulation or a comparison, and reading its result."""

from typing import Any

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from knowzones.errors import InputError
from knowzones.formats import LIMITS, Source

from ...courses.api import Request, download
from .. import api
from .data_sets import refusals_shown
from .reports import sections_of

INPUTS = "inputs.zip"
RUNS_LISTED = 50
ROWS_SHOWN = 1_000


@require_GET
def run(request: Request, run_id: int) -> HttpResponse:
    found = _own(request, run_id)
    context: dict[str, Any] = {"run": found, "command": api.command_of_run(found)}
    if results := api.results_of_run(found):
        report = results.report()
        context |= {
            "report": report,
            "sections": sections_of(report, ROWS_SHOWN),
            "tables": list(results.stored["tables"]),
        }
    return render(request, "comparisons/actr/run.html", context)


@require_GET
def send_file(request: Request, run_id: int, name: str) -> FileResponse:
    found = _own(request, run_id)
    if name == INPUTS:
        return download(bytes(found.data), name)
    return api.download_result(api.results_of_run(found), name)


@require_POST
def restore(request: Request, run_id: int) -> HttpResponse:
    found = get_object_or_404(api.runs_of(request.user), pk=run_id, verb=api.Run.Verb.COMPARE)
    with refusals_shown(request):
        return redirect("comparisons:study", api.study_from_run(found).pk)
    return redirect("comparisons:run", run_id)


@require_POST
def delete(request: Request, run_id: int) -> HttpResponse:
    found = _own(request, run_id)
    api.delete_run(found)
    if found.study_id:
        return redirect("comparisons:study", found.study_id)
    return redirect("comparisons:model", found.model_id)


def uploads(request: Request) -> list[Source]:
    files = request.FILES.getlist("files")
    if not files:
        raise InputError("Choose a file.")
    LIMITS.check("size", sum(file.size or 0 for file in files), "the upload")
    return [Source(file.name or "file", file.read()) for file in files]


def _own(request: Request, run_id: int) -> api.Run:
    return get_object_or_404(api.runs_of(request.user), pk=run_id)
