"""An instructor's pages. Graders see scans only through the answers that they grade."""

from typing import IO, cast

from django import forms
from django.contrib import messages
from django.db.models import Count, Min, Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from knowzones.errors import InputError
from knowzones.formats.papers import MOST_PAGES, SCAN_LIMITS

from ..courses.api import Course, Request, Role, course_view
from . import api


class UploadForm(forms.Form):
    file = forms.FileField()
    pages_each = forms.IntegerField(
        label="Pages for each student",
        required=False,
        min_value=1,
        help_text="For one PDF of the whole pile. Count blank backs if they were scanned.",
    )


@course_view(Role.INSTRUCTOR)
def scan_list(request: Request, course: Course, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(course.exams, pk=exam_id)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file, each = form.cleaned_data["file"], form.cleaned_data["pages_each"]
        try:
            scan = api.receive_scan(exam, request.user, cast(IO[bytes], file), file.name, each)
        except InputError as error:
            form.add_error("file", str(error))
        else:
            return redirect("scans:scan", course.pk, scan.pk)
    scans = exam.scans.defer("created_answers").annotate(
        paper_count=Count("papers"), matched=Count("papers__student")
    )
    context = {"course": course, "exam": exam, "form": form, "scans": scans.order_by("pk")}
    limits = {"megabytes": SCAN_LIMITS.size // 10**6, "most_pages": MOST_PAGES}
    return render(request, "scans/list.html", context | limits)


@course_view(Role.INSTRUCTOR)
def scan_page(request: Request, course: Course, pk: int) -> HttpResponse:
    scan = _scan(course, pk)
    context = {"course": course, "exam": scan.exam, "scan": scan}
    job = api.job_of(scan)
    scan.refresh_from_db(fields=["state"])  # After the job: if that has ended, the state shows it.
    if scan.state == api.Scan.State.WAITING:
        return render(request, "scans/waiting.html", context | {"job": job})
    questions, refusal = list(scan.exam.questions.all()), None
    if request.method == "POST" and scan.state == api.Scan.State.RENDERED:
        typed = {q: request.POST.get(f"pages-{q.pk}", "") for q in questions}
        percent = request.POST.get("cover", "")
        try:
            pages = {q: api.parse_pages(text, q.name) for q, text in typed.items()}
            api.place_questions(scan, pages, float(percent) / 100 if percent.isdecimal() else None)
            if "apply" in request.POST:
                messages.success(request, f"Answers ready to grade: {api.apply_scan(scan):,}.")
            else:
                messages.success(request, "The pages were saved.")
        except InputError as error:
            refusal = error
        else:
            return redirect("scans:scan", course.pk, scan.pk)
    else:
        placed = api.placements_of(scan)
        typed = {q: ", ".join(map(str, placed.get(q.pk, ()))) for q in questions}
    papers = scan.papers.select_related("student").annotate(
        length=Count("pages"), first_page=Min("pages", filter=Q(pages__number=1))
    )
    papers = papers.order_by("number")
    longest = max(papers, key=lambda paper: paper.length, default=None)
    details = {
        "refusal": refusal,
        "typed": typed,
        "papers": papers,
        "sample": longest.pages.values_list("pk", flat=True) if longest else (),
        "cover": round(scan.name_share * 100),
        "roster": list(course.students.order_by("name", "code").values("id", "code", "name")),
    }
    return render(request, "scans/scan.html", {**context, **details})


@require_POST
@course_view(Role.INSTRUCTOR)
def match(request: Request, course: Course, pk: int, number: int) -> HttpResponse:
    paper = get_object_or_404(_scan(course, pk).papers, number=number)
    chosen = request.POST.get("student", "")
    student = get_object_or_404(course.students, pk=chosen) if chosen.isdecimal() else None
    try:
        api.match_paper(paper, student)
    except InputError as error:
        return JsonResponse({"refusal": str(error)})
    return JsonResponse({"refusal": ""})


@require_POST
@course_view(Role.INSTRUCTOR)
def undo(request: Request, course: Course, pk: int) -> HttpResponse:
    messages.success(request, "The papers were taken out of grading.")
    if kept := api.undo_scan(_scan(course, pk)):
        messages.warning(
            request,
            f"Answers that were already graded keep their marks and tags ({kept:,}). "
            "If you give a paper to another student, grade both students' answers again.",
        )
    return redirect("scans:scan", course.pk, pk)


@require_POST
@course_view(Role.INSTRUCTOR)
def delete(request: Request, course: Course, pk: int) -> HttpResponse:
    scan = _scan(course, pk)
    api.delete_scan(scan)
    messages.success(request, f"{scan.name} was deleted.")
    return redirect("scans:list", course.pk, scan.exam_id)


@require_safe
@course_view(Role.INSTRUCTOR)
def image(request: Request, course: Course, pk: int) -> HttpResponse:
    page = get_object_or_404(api.pages_of(course), pk=pk)
    return HttpResponse(api.page_jpeg(page.pk, hide_name=False), content_type="image/jpeg")


def _scan(course: Course, pk: int) -> api.Scan:
    return get_object_or_404(api.scans_of(course), pk=pk)
