"""Making a study, seeing how it stands, reviewing its count and starting it."""

from typing import Any

from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from knowzones.engine.actr.studies.counting import Item
from knowzones.errors import InputError
from knowzones.reports.comparison import runs_section

from ...courses.api import Request
from .. import api
from .data_sets import refusals_shown
from .reports import table_of
from .runs import RUNS_LISTED, uploads


def listing(request: Request) -> HttpResponse:
    if request.method == "POST":
        with refusals_shown(request):
            if "example" in request.POST:
                made = api.add_example_study(request.user, request.POST["example"])
            elif "title" in request.POST:
                made = api.add_study(request.user, request.POST["title"].strip()[:200])
            else:
                made = api.import_study(request.user, uploads(request))
            return redirect("comparisons:study", made.pk)
        return redirect("comparisons:studies")
    latest = api.runs_of(request.user).filter(study=OuterRef("pk")).exclude(headline="")
    studies = api.studies_of(request.user).annotate(verdict=Subquery(latest.values("headline")[:1]))
    return render(request, "comparisons/actr/studies.html", {"studies": studies})


@require_GET
def overview(request: Request, study_id: int) -> HttpResponse:
    study = own_study(request, study_id)
    values = study.values
    context = standing_of(study) | {
        "values": values,
        "entrants": list(values.get("models", {}).items()),
        "conditions": list(values.get("conditions", {})),
        "events": list(values.get("events", {})),
        "data_file": isinstance(values.get("data"), str) and values["data"],
        "files": api.model_files_of(request.user).values_list("name", flat=True),
        "runs": api.runs_of(request.user).filter(study=study)[:RUNS_LISTED],
    }
    return render(request, "comparisons/actr/study.html", context)


@require_POST
def count(request: Request, study_id: int) -> HttpResponse:
    with refusals_shown(request):
        api.start_count(own_study(request, study_id))
        return redirect("comparisons:review", study_id)
    return redirect("comparisons:study", study_id)


def review(request: Request, study_id: int) -> HttpResponse:
    study = own_study(request, study_id)
    try:
        reading = api.reading_of(study)
    except InputError:
        return redirect("comparisons:study", study_id)
    items = api.items_of(study, reading)
    if request.method == "POST":
        with refusals_shown(request):
            if items is None:
                raise InputError("The study has changed since it was counted. Count it again.")
            api.overrule(study, _changed_counts(request, items))
            if "start" in request.POST:
                return redirect("comparisons:run", api.start_comparison(study).pk)
            messages.success(request, "Saved.")
        return redirect("comparisons:review", study_id)
    design, runs = reading.design, runs_section(reading.design)
    context = {
        "study": study,
        "job": api.count_job_of(study, reading),
        "counted": items is not None,
        "models": [
            (name, own, sum(item.count for item in own), design.entrants[name].fitted)
            for name, own in (items or {}).items()
        ],
        "tabled": [(n, one) for n, one in design.entrants.items() if n not in design.simulated],
        "runs_lead": runs.lead,
        "runs_table": table_of(runs.blocks[0]),  # type: ignore[arg-type]
    }
    return render(request, "comparisons/actr/review.html", context)


@require_POST
def delete(request: Request, study_id: int) -> HttpResponse:
    api.delete_study(own_study(request, study_id))
    return redirect("comparisons:studies")


def own_study(request: Request, study_id: int) -> api.Study:
    return get_object_or_404(api.studies_of(request.user), pk=study_id)


def standing_of(study: api.Study) -> dict[str, Any]:
    """The study's `design` if it can run. Or the part that is `missing`, or else the `problem`."""
    values = study.values
    missing = [key for key in ("models", "conditions", "data") if not values.get(key)]
    try:
        return {"study": study, "design": api.reading_of(study).design}
    except InputError as error:
        if error.place in missing:
            return {"study": study, "missing": missing}
        return {"study": study, "problem": error, "part": _part_at_fault(error, values)}


def _part_at_fault(error: InputError, values: dict[str, Any]) -> str:
    if error.file == values.get("data") or error.file.endswith(" data"):
        return "data"
    key = error.place.partition(".")[0]
    if key in ("conditions", "events", "outcome"):
        return "conditions"
    return "settings" if key in values and key != "models" else "models"


def _changed_counts(request: Request, items: dict[str, list[Item]]) -> dict[tuple[str, str], int]:
    changed = {}
    for model, own in items.items():
        for item in own:
            try:
                given = int(request.POST.get(f"{model}|{item.name}", item.count))
            except ValueError:
                raise InputError(f"The count of {item.name} must be a whole number.") from None
            if given != item.count:
                changed[model, item.name] = given
    return changed
