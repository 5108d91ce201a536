"""Uploading and editing ACT-R models, and asking for a trace or a simulation."""

import re
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from knowzones.errors import InputError
from knowzones.formats import Source

from ...courses.api import Request, download
from .. import api
from ..forms.model_files import ModelForm, SimulationForm
from .data_sets import refusals_shown
from .runs import RUNS_LISTED, uploads

SAVE_AGAIN = "What you entered is still here. Save again to replace that change with it."


def listing(request: Request) -> HttpResponse:
    if request.method == "POST":
        added = []
        with refusals_shown(request):
            for source in uploads(request):
                with refusals_shown(request):
                    added.append(api.add_model_file(request.user, source))
        if len(added) == 1:
            return redirect("comparisons:model", added[0].pk)
        return redirect("comparisons:models")
    files = api.model_files_of(request.user).defer("text")
    return render(request, "comparisons/actr/models.html", {"files": files})


@require_POST
def new(request: Request) -> HttpResponse:
    starter = Source(request.POST.get("name") or "model", api.STARTER.encode())
    return redirect("comparisons:model", api.add_model_file(request.user, starter).pk)


@never_cache  # Or the Back button would bring back an outdated revision.
def editor(request: Request, model_id: int) -> HttpResponse:
    """Every button saves the text first. Posted by htmx, it is only checked."""
    file, posted = _own(request, model_id), request.POST or None
    form = ModelForm(posted, initial={"text": file.text, "version": file.version})
    runs = api.runs_of(request.user).filter(model=file)
    asking = SimulationForm(posted, initial=_asked_before(request, runs))
    revision = request.POST.get("revision") or api.model_revision(file)
    context: dict[str, Any] = {"file": file, "form": form, "asking": asking, "revision": revision}
    if form.is_valid():
        file.text, file.version = form.cleaned_data["text"], form.cleaned_data["version"]
    context |= _checked(file)
    if request.htmx:
        return render(request, "comparisons/actr/checked.html", context)
    if form.is_valid():
        action = request.POST.get("action")
        with refusals_shown(request):
            try:
                api.revise_model_file(file, file.text, file.version, revision)
            except api.Outdated as error:
                saved = context["saved"] = _own(request, model_id)
                context["revision"] = api.model_revision(saved)
                raise InputError(f"{error} {SAVE_AGAIN}") from error
            context["revision"] = api.model_revision(file)
            if action not in ("trace", "simulate"):
                messages.success(request, "Saved.")
                return redirect("comparisons:model", file.pk)
            if asking.is_valid():
                run = api.start_simulation(file, asking.asked(), trace=action == "trace")
                return redirect("comparisons:run", run.pk)
    return render(request, "comparisons/actr/model.html", context | {"runs": runs[:RUNS_LISTED]})


@require_GET
def send_file(request: Request, model_id: int) -> FileResponse:
    source = _own(request, model_id).source
    return download(source.data, source.name)


@require_POST
def delete(request: Request, model_id: int) -> HttpResponse:
    with refusals_shown(request):
        api.delete_model_file(_own(request, model_id))
        return redirect("comparisons:models")
    return redirect("comparisons:model", model_id)


def _checked(file: api.ModelFile) -> dict[str, Any]:
    try:
        model = api.read_model_file(file)
    except InputError as error:
        line = re.fullmatch(r"line (\d+)", error.place)
        return {"fault": error.cause, "line": line and line[1]}
    return {"model": model, "chunks": sum(chunk.in_memory for chunk in model.chunks.values())}


def _asked_before(request: Request, runs: Any) -> dict[str, Any]:
    """The settings of the run that is to be repeated, or else of the latest."""
    again = request.GET.get("again", "")
    run = (runs.filter(pk=again) if re.fullmatch("[0-9]{1,17}", again) else runs).first()
    return run.settings["asked"] | {"slots": dict(run.settings["asked"]["slots"])} if run else {}


def _own(request: Request, model_id: int) -> api.ModelFile:
    return get_object_or_404(api.model_files_of(request.user), pk=model_id)
