"""Asking for a search or a fit, watching it, and reading its result."""

from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from knowzones.errors import InputError
from knowzones.reports.tracing import curve_skills, learning_curve, paper_table, values_table

from ...courses.api import Request
from .. import api
from ..forms.analyses import SearchForm, TraceForm
from .data_sets import own_data_set
from .reports import sections_of, table_of

PAGE_ROWS = 50
LIVE_ROWS = 10


@require_GET
def listing(request: Request) -> HttpResponse:
    page = Paginator(api.analyses_of(request.user), PAGE_ROWS).get_page(request.GET.get("page"))
    return render(request, "comparisons/logs/analyses.html", {"analyses": page})


def new(request: Request, data_set_id: int, verb: str) -> HttpResponse:
    """The form. Posted by htmx, it gives the estimate and starts nothing."""
    data_set = own_data_set(request, data_set_id)
    if not data_set.ready:
        return redirect("comparisons:data-set", data_set.pk)
    again = request.GET.get("again", "")
    earlier = _own(request, int(again)) if again.isdecimal() and len(again) < 18 else None
    searching = verb == api.Analysis.Verb.SEARCH
    others = api.data_sets_of(request.user).exclude(pk=data_set.pk)
    form = (SearchForm if searching else TraceForm)(data_set, others, request.POST or None, earlier)
    context: dict[str, Any] = {"data_set": data_set, "form": form, "searching": searching}
    if form.is_valid():
        try:
            asked = data_set, form.settings(), form.cleaned_data["test"]
            if not request.htmx:
                return redirect("comparisons:analysis", api.start_analysis(*asked).pk)
            context["estimate"] = api.estimate(*asked)
        except InputError as error:
            context["refusal"] = str(error)
    elif faulty := next((field for field in form if field.errors), None):
        context["refusal"] = f"{faulty.label}: {faulty.errors[0]}"
    template = "estimate" if request.htmx else "new"
    return render(request, f"comparisons/logs/{template}.html", context | {"again": earlier})


@require_GET
def analysis(request: Request, analysis_id: int) -> HttpResponse:
    found = _own(request, analysis_id)
    context: dict[str, Any] = {"analysis": found}
    if request.htmx and not (found.job and found.job.live):
        return HttpResponseClientRefresh()
    if results := api.results_of(found):
        report = results.report()
        context |= {
            "report": report,
            "sections": sections_of(report),
            "tables": results.tables,
            "parameters": dict.fromkeys(row["parameter"] for row in results.traced.parameters),
            "skills": sorted(curve_skills(results.traced)),
        }
    elif rows := api.candidates_so_far(found):
        table = paper_table(rows[:LIVE_ROWS], found.settings["model"], "greedy")
        context["arrived"] = table_of(table) | {"done": len(rows)}
    if request.htmx:
        return render(request, "comparisons/logs/running.html", context)
    context |= {
        "data_set": found.data_set,
        "command": api.command_for(found),
        "attribute_tables": found.data_set.attribute_tables.filter(
            pk__in=found.inputs["attributes"]
        ),
    }
    return render(request, "comparisons/logs/analysis.html", context)


@require_GET
def curve(request: Request, analysis_id: int) -> HttpResponse:
    results, skill = api.results_of(_own(request, analysis_id)), request.GET.get("skill") or None
    if results is None or skill not in [None, *curve_skills(results.traced)]:
        raise Http404
    caption = f"The skill {skill}" if skill else "All skills"
    context = {"figure": learning_curve(results.traced, skill), "caption": caption}
    return render(request, "charts/chart.html", context)


@require_GET
def values(request: Request, analysis_id: int) -> HttpResponse:
    """The fitted values of one parameter, or of the groups whose names hold some text."""
    results = api.results_of(_own(request, analysis_id))
    if results is None:
        raise Http404
    parameter, group = request.GET.get("parameter", ""), request.GET.get("group", "").casefold()
    rows = [
        row
        for row in results.traced.parameters
        if parameter in ("", row["parameter"]) and group.strip() in (row["group"] or "").casefold()
    ]
    table = table_of(values_table(rows))
    return render(request, "comparisons/report_table.html", {"table": table, "label": "Values"})


@require_POST
def stop(request: Request, analysis_id: int) -> HttpResponse:
    api.stop_analysis(_own(request, analysis_id))
    return redirect("comparisons:analysis", analysis_id)


@require_POST
def delete(request: Request, analysis_id: int) -> HttpResponse:
    found = _own(request, analysis_id)
    api.delete_analysis(found)
    return redirect("comparisons:data-set", found.data_set_id)


@require_GET
def send_file(request: Request, analysis_id: int, name: str) -> FileResponse:
    return api.download_result(api.results_of(_own(request, analysis_id)), name)


def _own(request: Request, analysis_id: int) -> api.Analysis:
    return get_object_or_404(api.analyses_of(request.user), pk=analysis_id)
