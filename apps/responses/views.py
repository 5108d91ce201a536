"""The upload area with its history, and the preview."""

from collections import defaultdict
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from knowzones.errors import InputError
from knowzones.formats import LIMITS, Source
from knowzones.formats.layouts import LAYOUTS
from knowzones.formats.reading import BLOCK_ROLES

from ..courses.api import Course, Request, Role, course_view
from . import api
from .next_step import next_step

HISTORY_PAGE = 30
ENCODINGS = {
    "": "Automatic",
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese (Big5)",
}


@course_view(Role.INSTRUCTOR)
def uploads(request: Request, course: Course) -> HttpResponse:
    if request.method == "POST":
        try:
            batch = api.receive(course, request.user, _files(request))
            return redirect("responses:preview", course.pk, batch)
        except InputError as error:
            messages.error(request, str(error))
    page = Paginator(api.imports_of(course), HISTORY_PAGE).get_page(request.GET.get("page"))
    context = {"course": course, "page": page, "limit": LIMITS.size // 10**6}
    return render(request, "responses/uploads.html", context)


@course_view(Role.INSTRUCTOR)
def preview(request: Request, course: Course, batch: UUID) -> HttpResponse:
    if not course.imports.filter(batch=batch).exists():
        raise Http404
    refusal = None
    if request.method == "POST":
        _note_replies(request, course, batch)
        if not request.htmx and "digest" in request.POST:
            try:
                api.apply_batch(course, batch, request.POST.get("digest"))
            except InputError as error:
                refusal = error
    shown = api.preview_batch(course, batch)
    if not shown.runs:
        return _onward(request, course, batch)
    context = {
        "course": course,
        "batch": batch,
        "preview": shown,
        "refusal": None if shown.error else refusal,
        "layouts": LAYOUTS,
        "encodings": ENCODINGS,
        "block_roles": BLOCK_ROLES,
    }
    return render(request, "responses/preview.html", context)


@require_POST
@course_view(Role.INSTRUCTOR)
def add_files(request: Request, course: Course, batch: UUID) -> HttpResponse:
    if not api.waiting(course, batch).exists():
        raise Http404
    try:
        api.receive(course, request.user, _files(request), batch)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("responses:preview", course.pk, batch)


@require_POST
@course_view(Role.INSTRUCTOR)
def discard(request: Request, course: Course, batch: UUID) -> HttpResponse:
    """Discard the one file that the form names, or else the whole batch."""
    pk = request.POST.get("file", "")
    api.discard(course, batch, int(pk) if pk.isdecimal() else None)
    if api.waiting(course, batch).exists():
        return redirect("responses:preview", course.pk, batch)
    return redirect("responses:uploads", course.pk)


@require_POST
@course_view(Role.INSTRUCTOR)
def undo(request: Request, course: Course, pk: int) -> HttpResponse:
    upload = get_object_or_404(course.imports.exclude(state=api.Import.State.WAITING), pk=pk)
    try:
        api.undo_import(course, upload.pk)
        messages.success(request, f"{upload.name} has been undone.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("responses:uploads", course.pk)


def _files(request: Request) -> list[Source]:
    files = request.FILES.getlist("files")
    api.check_sizes([(file.name or "", file.size or 0) for file in files])
    return [Source(file.name or "", file.read()) for file in files]


def _note_replies(request: Request, course: Course, batch: UUID) -> None:
    """A field's name is its file's id, a slash, and a name that `revise` knows."""
    replies: dict[str, dict[str, str]] = defaultdict(dict)
    for field, value in request.POST.dict().items():
        pk, _, name = field.replace("\0", "").partition("/")
        replies[pk][name] = str(value).replace("\0", "").strip()
    for upload in api.waiting(course, batch):
        api.revise(upload, replies[str(upload.pk)])


def _onward(request: Request, course: Course, batch: UUID) -> HttpResponse:
    """The second of two clicks arrives here too, and is the one that the browser shows."""
    imports = list(course.imports.filter(batch=batch, state=api.Import.State.APPLIED))
    if request.method != "POST" or not imports:
        return redirect("responses:uploads", course.pk)
    step = next_step(course, imports)
    if request.htmx:
        return HttpResponseClientRedirect(step.url)
    names = ", ".join(upload.name for upload in imports)
    messages.success(request, f"Imported {names}. {step.advice}".strip())
    return redirect(step.url)
