"""The forms of a study. What is entered is kept, even while the study as a whole cannot run."""

from collections.abc import Collection
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from knowzones.engine.statistics.precision import LARGEST_SD, PAPERS_SD, runs_needed
from knowzones.formats.studies.reader import KEYS

from ...courses.api import Request, download
from .. import api
from ..forms.entrants import SimulatedForm, TabledForm
from ..forms.studies import ConditionsForm, DataForm, FileForm, PrecisionForm, SettingsForm
from .data_sets import refusals_shown
from .model_files import SAVE_AGAIN
from .studies import own_study, standing_of

# Each form, and the keys of the study file that it replaces.
FORMS: dict[str, tuple[Any, Collection[str]]] = {
    "conditions": (ConditionsForm, ["outcome", "conditions", "events"]),
    "data": (DataForm, ["data", "simulated"]),
    "settings": (SettingsForm, list(SettingsForm.base_fields)),
    "file": (FileForm, KEYS),
}


@never_cache
def part(request: Request, study_id: int, name: str) -> HttpResponse:
    study, (kind, keys) = own_study(request, study_id), FORMS[name]
    form = kind(study, request.POST or None, request.FILES or None)
    if page := _page_unless_saved(request, name, study, form, keys):
        return page
    if standing_of(study).get("part") == name:
        return redirect(request.path)
    return redirect("comparisons:study", study.pk)


@never_cache
def entrant(request: Request, study_id: int) -> HttpResponse:
    """`?name=` edits a model. `?from=` adds one: file:NAME, variant_of:NAME or predictions."""
    study, was, posted = own_study(request, study_id), request.GET.get("name", ""), request.POST
    given = _entrant(request, study, was)
    form: TabledForm | SimulatedForm
    if "predictions" in given:
        form = TabledForm(study, was, given, posted or None, request.FILES or None)
    else:
        form = SimulatedForm(study, was, given, posted or None)
    template = "tabled" if "predictions" in given else "entrant"
    if page := _page_unless_saved(request, template, study, form, [f"models.{was}"]):
        return page
    if standing_of(study).get("part") == "models":
        return redirect(f"{request.path}?{urlencode({'name': form.cleaned_data['name']})}")
    return redirect("comparisons:study", study.pk)


@require_POST
def remove_entrant(request: Request, study_id: int) -> HttpResponse:
    with refusals_shown(request):
        api.remove_entrant(own_study(request, study_id), request.POST.get("name", ""))
    return redirect("comparisons:study", study_id)


@require_GET
def table(request: Request, study_id: int, name: str) -> FileResponse:
    study = own_study(request, study_id)
    source = api.stored_file(study, get_object_or_404(study.tables, name=name).name)
    return download(source.data, source.name)


@require_GET
def calculator(request: Request) -> HttpResponse:
    form = PrecisionForm(request.GET)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        context["paper"] = runs_needed(**form.cleaned_data, sd=PAPERS_SD)
        context["worst"] = runs_needed(**form.cleaned_data, sd=LARGEST_SD)
    return render(request, "comparisons/actr/calculator.html", context)


def _entrant(request: Request, study: api.Study, was: str) -> dict[str, Any]:
    models = study.values.get("models", {})
    key, _, origin = request.GET.get("from", "").partition(":")
    if was in models:
        return models[was]
    if key == "predictions":
        return {key: None}
    if key == "variant_of" and origin in models and "predictions" not in models[origin]:
        return {key: origin}
    if key == "file" and origin.isprintable():
        file = get_object_or_404(api.model_files_of(request.user), name=origin)
        return {key: origin, "version": file.version, "name": origin.removesuffix(".lisp").upper()}
    raise Http404


def _page_unless_saved(
    request: Request, template: str, study: api.Study, form: Any, keys: Collection[str]
) -> HttpResponse | None:
    revision = request.POST.get("revision", "")
    if form.is_valid():
        with refusals_shown(request):
            try:
                with api.unchanged(study, keys, revision):
                    form.save(study)
                return None
            except api.Outdated as error:
                messages.error(request, f"{error} {SAVE_AGAIN}")
                revision = ""
    context = standing_of(study) | {
        "form": form,
        "revision": revision or api.part_revision(study, keys),
    }
    return render(request, f"comparisons/actr/parts/{template}.html", context)
