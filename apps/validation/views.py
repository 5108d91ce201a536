from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
from django.contrib import messages
from django.core.paginator import Paginator
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import add_never_cache_headers

from knowzones.engine.zones.validation.footprint import Choice, Reach
from knowzones.engine.zones.validation.matching import Comparison
from knowzones.engine.zones.validation.telling import NextQuestion, NextSkill
from knowzones.engine.zones.vocabulary import LEVEL_NAMES
from knowzones.errors import InputError
from knowzones.reports import charts
from knowzones.reports import design as design_report
from knowzones.reports import validation as report
from knowzones.reports.page import Report, Section
from knowzones.verbs.validation import check_tables, matching_tables, next_table, table_of

from ..comparisons.api import sections_of
from ..courses.api import Course, Request, Role, course_view
from ..exams.api import Question
from ..graphs.api import concepts_of
from ..inference.api import Result, status_of
from . import api
from .downloads import download_of
from .forms import DesignForm, DraftForm

STUDENTS_A_PAGE = 50
SUGGESTIONS = 5

Tables = Callable[[], Mapping[str, pd.DataFrame]]


@course_view(Role.INSTRUCTOR)
def matching(request: Request, course: Course) -> HttpResponseBase:
    if request.method == "POST":
        api.start_study(course, request.user)
        return redirect(request.path)
    study = api.class_study(course)
    context: dict[str, Any] = {"study": study, "result": _result(course)}
    if not (found := study.findings):
        return _page(request, "matching", context)
    context["sections"] = _shown(report.matching_sections(found.matching))
    return _page(request, "matching", context, lambda: matching_tables(found.matching))


@course_view(Role.INSTRUCTOR)
def checks(request: Request, course: Course) -> HttpResponseBase:
    if request.method == "POST":
        api.start_study(course, request.user)
        return redirect(request.path)
    study = api.class_study(course)
    context: dict[str, Any] = {"study": study, "result": _result(course)}
    if not (found := study.findings):
        return _page(request, "checks", context)
    concepts = dict(concepts_of(course).values_list("name", "id"))
    exams = dict(Question.objects.filter(exam__course=course).values_list("id", "exam"))
    context |= {
        "checks": found.checks,
        "lead": report.checks_lead(found.checks),
        "verdict": report.checks_verdict(found.checks),
        "links": [(c, LEVEL_NAMES[c.level], concepts.get(c.concept)) for c in found.checks.links],
        "questions": [
            (c, exams.get(found.question_ids[c.position])) for c in found.checks.questions
        ],
    }
    return _page(request, "checks", context, lambda: check_tables(found.checks))


@course_view(Role.INSTRUCTOR)
def questions(request: Request, course: Course) -> HttpResponseBase:
    result = _result(course)
    if not (rates := api.rates_of(result) if result else []):
        return _page(request, "questions", {"result": result})
    points = charts.Series(
        "Questions",
        [each.guess for each in rates],
        [each.slip for each in rates],
        labels=[each.question for each in rates],
    )
    across, up = (charts.Axis(title, (-0.03, 1.03), ".0%") for title in ("Guess", "Slip"))
    context = {"result": result, "rates": rates, "figure": charts.scatter(points, x=across, y=up)}
    return _page(request, "questions", context, lambda: {"questions": table_of(rates, api.Rates)})


@course_view(Role.INSTRUCTOR)
def next_questions(request: Request, course: Course) -> HttpResponseBase:
    result = _result(course)
    if not result:
        return _page(request, "next", {})
    assessed = api.students_to_ask(course, result, request.GET.get("q", ""))
    page = Paginator(assessed, STUDENTS_A_PAGE).get_page(request.GET.get("page"))
    if not result.assessment.model:
        asks = [api.Asks(each, [], []) for each in page]
        return _page(request, "next", {"result": result, "page": page, "asks": asks})

    def tables() -> dict[str, pd.DataFrame]:
        asks = (each for each in api.what_to_ask(course, result, assessed) if each.questions)
        return {"next-questions": next_table((s.code, q[0], k[0]) for s, q, k in asks)}

    context = {"result": result, "page": page, "asks": api.what_to_ask(course, result, list(page))}
    return _page(request, "next", context, tables)


@course_view(Role.INSTRUCTOR)
def student(request: Request, course: Course, student_id: int) -> HttpResponseBase:
    person = get_object_or_404(course.students, pk=student_id)
    if request.method == "POST":
        api.start_study(course, request.user, person)
        return redirect(request.path)
    result, study = _result(course), api.student_study(course, person)
    context: dict[str, Any] = {"person": person, "study": study, "result": result}
    tables = {}
    if result and result.assessment.model:
        for asks in api.what_to_ask(course, result, [person], SUGGESTIONS):
            context["asks"] = asks
            tables["next-questions"] = table_of(asks.questions, NextQuestion)
            tables["next-skills"] = table_of(asks.skills, NextSkill)
    if study.findings is not None:
        context["sections"] = _shown([report.comparison_section(study.findings)])
        tables["comparison"] = table_of(study.findings, Comparison)
    return _page(request, "student", context, lambda: tables)


@course_view(Role.INSTRUCTOR)
def design(request: Request, course: Course) -> HttpResponseBase:
    form, draft = DesignForm(course, request.GET), DraftForm(request.POST or None)
    if draft.is_valid():
        name, ids = draft.cleaned_data["name"], draft.cleaned_data["questions"].split()
        try:
            exam = api.make_draft(course, name, [*map(int, ids)])
        except InputError as error:
            draft.add_error("name", str(error))
        else:
            messages.success(request, "The draft exam was made. Set its date before it is held.")
            return redirect("exams:exam", course.pk, exam.pk)
    context: dict[str, Any] = {"form": form, "draft": draft}
    if not form.is_valid():
        return _page(request, "design", context)
    try:
        found = api.design(course, **form.cleaned_data)
    except InputError as error:
        form.add_error("count", f"{str(error)[:1].upper()}{str(error)[1:]}.")
        return _page(request, "design", context)
    if not found.offered:
        return _page(request, "design", context | {"unmapped": True})
    sections = [design_report.footprint_section(found.footprint)]
    tables = {"footprint": table_of(found.footprint, Reach)}
    if found.choices:
        sections.insert(0, design_report.choices_section(found.choices))
        tables["chosen"] = table_of(found.choices, Choice)
        draft.initial["questions"] = " ".join(map(str, found.question_ids))
    totals = {"Questions": len(found.choices) or found.offered}
    totals |= design_report.footprint_totals(found.footprint)
    context |= {"design": found, "totals": totals.items(), "sections": _shown(sections)}
    return _page(request, "design", context, lambda: tables)


def _result(course: Course) -> Result | None:
    """The newest, if anyone has evidence in it."""
    result = status_of(course).result
    return result if result and result.assessed.any() else None


def _shown(sections: Sequence[Section]) -> list[dict[str, Any]]:
    return sections_of(Report("", "", sections))


def _page(
    request: Request, name: str, context: dict[str, Any], tables: Tables = dict
) -> HttpResponseBase:
    if file := request.GET.get("download"):
        response: HttpResponseBase = download_of(tables(), file)
    else:
        frame = {"course": request.membership.course, "part": name}
        response = render(request, f"validation/{name}.html", frame | context)
    add_never_cache_headers(response)
    return response
