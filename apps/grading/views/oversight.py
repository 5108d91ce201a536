import uuid
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from knowzones.engine.zones.vocabulary import Skill

from ...courses.api import Course, Request, Role, course_view
from ...exams.api import Question
from ...scans.api import pages_holding
from .. import api
from ..forms import PlanForm, SettleForm
from ..payloads import skill_key
from .workspace import for_graders, own_question

DIFFERENCES_A_PAGE = 20


@require_safe
@ensure_csrf_cookie
@for_graders
def overview(request: Request, course: Course) -> HttpResponse:
    instructs = request.membership.role == Role.INSTRUCTOR
    rows = api.progress_by_question(request.membership)
    context = {
        "course": course,
        "instructs": instructs,
        "rows": [row for row in rows if instructs or row.needed],
        "next": next((row for row in rows if row.left), None),
        "from_key": any(row.from_key for row in rows),
        "totals": {
            name: sum(getattr(row, name) for row in rows)
            for name in ("left", "graded", "seconds_left", "differences")
        },
        "graders": api.progress_by_grader(request.membership),
    }
    return render(request, "grading/overview.html", context)


@course_view(Role.INSTRUCTOR)
def plan(request: Request, course: Course, pk: int) -> HttpResponse:
    question = own_question(request, pk)
    form = PlanForm(course, api.plan_of(question), request.POST or None)
    if form.is_valid():
        changes = dict(form.cleaned_data)
        graders, whole_exam = changes.pop("graders"), changes.pop("whole_exam")
        api.set_plan(question, graders or None, whole_exam=whole_exam, **changes)
        name = question.exam.name if whole_exam else question.name
        messages.success(request, f"The grading of {name} is set.")
        return redirect("grading:overview", course.pk)
    context = {
        "course": course,
        "question": question,
        "form": form,
        "has_key": api.has_key(question),
        "graders": api.progress_by_grader(request.membership, question),
    }
    return render(request, "grading/plan.html", context)


@require_POST
@course_view(Role.INSTRUCTOR)
def void(request: Request, course: Course, pk: int) -> HttpResponse:
    question = own_question(request, pk)
    api.void(question, "restore" not in request.POST)
    outcome = "is voided. Its marks and tags are kept" if question.voided else "counts again"
    messages.success(request, f"{question.name} {outcome}.")
    return redirect("grading:overview", course.pk)


@require_POST
@course_view(Role.INSTRUCTOR)
def regrade(request: Request, course: Course, pk: int) -> HttpResponse:
    question = own_question(request, pk)
    api.regrade(question, request.user)
    marked = "is marked afresh from its key, and " if api.has_key(question) else ""
    messages.success(request, f"{question.name} {marked}has its tagged answers back in the queue.")
    return redirect("grading:overview", course.pk)


@require_POST
@for_graders
def mark_from_keys(request: Request, course: Course) -> HttpResponse:
    marked = api.mark_from_keys(request.membership)
    messages.success(request, f"Marked {marked:,} answer{pluralize(marked)} from the key.")
    return redirect("grading:overview", course.pk)


@course_view(Role.INSTRUCTOR)
def agreement(request: Request, course: Course, pk: int) -> HttpResponse:
    question = own_question(request, pk)
    skills = api.skills_tested(question)
    if request.method == "POST":
        _settle(request, question, skills)
        return redirect("grading:agreement", course.pk, pk)
    by_skill, by_grader = api.agreement_in(question)
    page = Paginator(api.differences_in(question), DIFFERENCES_A_PAGE).get_page(
        request.GET.get("page")
    )
    scans = pages_holding(question, [each.answers[0].student_id for each in page])
    context = {
        "course": course,
        "question": question,
        "by_skill": by_skill,
        "by_grader": by_grader,
        "page": page,
        "differences": [_laid_out(each, skills, scans) for each in page],
    }
    return render(request, "grading/agreement.html", context)


def _settle(request: Request, question: Question, skills: dict[api.SkillId, str]) -> None:
    form = SettleForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Not settled. The points must be a number.")
        return
    try:
        api.save(request.membership, form.as_save(question.pk, skills))
    except api.SaveFailed as failure:
        messages.error(request, f"Not settled. {failure}")
    else:
        messages.success(request, "Settled.")


def _laid_out(
    difference: api.Difference, skills: dict[api.SkillId, str], scans: dict[int, list[int]]
) -> dict[str, Any]:
    rows = []
    for skill, name in skills.items():
        verdicts = [opinion.tags.get(skill) for opinion in difference.opinions]
        said = {verdict.shown for verdict in verdicts if verdict}
        rows.append(
            {
                "key": skill_key(skill),
                "name": str(Skill(name, skill[1])),
                "verdicts": verdicts,
                "disputed": len(said) > 1,
                "agreed": said.pop() if len(said) == 1 else None,
            }
        )
    answer = difference.answers[0]
    return {
        **vars(difference),
        "answer": answer,
        "pages": scans.get(answer.student_id, []),
        "rows": rows,
        "token": uuid.uuid4(),
        "revisions": ",".join(f"{each.pk}:{each.revision}" for each in difference.answers),
    }
