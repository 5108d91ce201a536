"""Uploading a log, and correcting how it is read."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.db.models import Count
from django.http import FileResponse, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from knowzones.errors import InputError
from knowzones.formats import LIMITS, Source
from knowzones.formats.logs import ROLES

from ...courses.api import Request, download
from .. import api
from ..forms.data_sets import BinsForm, ColumnsForm


def home(request: Request) -> HttpResponse:
    if request.method == "POST":
        with refusals_shown(request):
            return _page_of(api.add_data_set(request.user, _uploaded(request)))
        return redirect("comparisons:home")
    context = {
        "data_sets": api.data_sets_of(request.user)
        .annotate(runs=Count("analyses"))
        .order_by("-id"),
        "releases": api.releases_for(request.user),
        "limit": LIMITS.size // 10**6,
    }
    return render(request, "comparisons/logs/home.html", context)


@require_POST
def example(request: Request) -> HttpResponse:
    return _page_of(api.add_example_log(request.user))


@require_POST
def take(request: Request, course_id: int) -> HttpResponse:
    release = get_object_or_404(api.releases_for(request.user), course_id=course_id)
    return _page_of(api.take_release(request.user, release))


def data_set(request: Request, data_set_id: int) -> HttpResponse:
    found = own_data_set(request, data_set_id)
    form = ColumnsForm(found, request.POST or None)
    if form.is_valid():
        with refusals_shown(request):
            api.revise_data_set(found, **form.changes)
        return _page_of(found)
    roles = found.preview.get("roles", {})
    bins = found.options.get("bins", {})
    context = {
        "data_set": found,
        "preview": found.preview,
        "form": form,
        "header": [
            (name, [ROLES[role] for role in ROLES if roles.get(role) == name])
            for name in found.preview.get("header", ())
        ],
        "columns": [
            column | {"bins": api.bins_text(bins.get(column["name"]))}
            for column in found.preview.get("columns", ())
        ],
        "attribute_tables": found.attribute_tables.filter(joined=True),
        "analyses": api.analyses_of(request.user).filter(data_set=found),
    }
    return render(request, "comparisons/logs/data_set.html", context)


@require_POST
def bins(request: Request, data_set_id: int) -> HttpResponse:
    found, form = own_data_set(request, data_set_id), BinsForm(request.POST)
    with refusals_shown(request):
        if not form.is_valid():
            raise InputError(str(next(iter(form.errors.values()))[0]))
        api.bin_column(found, form.cleaned_data["column"], form.cleaned_data["bins"])
        return redirect(_page_of(found).url + "#splits")
    return _page_of(found)


@require_POST
def attributes(request: Request, data_set_id: int) -> HttpResponse:
    found = own_data_set(request, data_set_id)
    with refusals_shown(request):
        api.join_attributes(found, _uploaded(request))
        return redirect(_page_of(found).url + "#splits")
    return _page_of(found)


@require_POST
def remove_attributes(request: Request, data_set_id: int, table_id: int) -> HttpResponse:
    found = own_data_set(request, data_set_id)
    api.remove_attributes(get_object_or_404(found.attribute_tables, pk=table_id))
    return _page_of(found)


@require_GET
def send_file(request: Request, data_set_id: int, table_id: int | None = None) -> FileResponse:
    found = own_data_set(request, data_set_id)
    file = found if table_id is None else get_object_or_404(found.attribute_tables, pk=table_id)
    return download(bytes(file.data), file.name)


@require_POST
def delete(request: Request, data_set_id: int) -> HttpResponse:
    found = own_data_set(request, data_set_id)
    api.delete_data_set(found)
    messages.success(request, f"Deleted {found.name}.")
    return redirect("comparisons:home")


def own_data_set(request: Request, data_set_id: int) -> api.DataSet:
    return get_object_or_404(api.data_sets_of(request.user), pk=data_set_id)


@contextmanager
def refusals_shown(request: Request) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


def _uploaded(request: Request) -> Source:
    file = request.FILES.get("file")
    if file is None:
        raise InputError("Choose a file.")
    LIMITS.check("size", file.size or 0, file.name or "")
    return Source(file.name or "log", file.read())


def _page_of(data_set: api.DataSet) -> HttpResponseRedirect:
    return HttpResponseRedirect(reverse("comparisons:data-set", args=[data_set.pk]))
