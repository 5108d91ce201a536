import uuid
from typing import Any

from django.db import OperationalError
from django.http import Http404, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe

from ...courses.api import Course, Request, Role, course_view
from ...exams.api import Question
from ...responses.api import Answer
from .. import api
from ..forms import DealForm, read_save
from ..payloads import card_json, question_json, version_json

for_graders = course_view(Role.INSTRUCTOR, Role.GRADER)


def own_question(request: Request, pk: int) -> Question:
    return get_object_or_404(api.questions_for(request.membership).select_related("exam"), pk=pk)


@require_safe
@ensure_csrf_cookie
@for_graders
def workspace(request: Request, course: Course, pk: int) -> HttpResponse:
    question = own_question(request, pk)
    pile = request.GET.get("pile", "")
    pile = pile if pile in list(api.Pile) else api.Pile.TO_GRADE
    start = {
        "question": question_json(question, api.skills_tested(question)),
        "pile": pile,
        "find": request.GET.get("find", ""),
        "sitting": uuid.uuid4(),
    }
    context = {
        "course": course,
        "question": question,
        "plan": api.plan_of(question),
        "pile": pile,
        "start": start,
    }
    return render(request, "grading/workspace.html", context)


@require_POST
@for_graders
def deal(request: Request, course: Course, pk: int) -> HttpResponse:
    question, form = own_question(request, pk), DealForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest()
    dealt = api.deal(request.membership, question, **form.cleaned_data)
    # Asked for anew each time the pile runs out, since other graders are at work too.
    ran_out = len(dealt.cards) < form.cleaned_data["count"]
    onward = api.next_question(request.membership, question) if ran_out else None
    return JsonResponse(
        {
            "question": question_json(question, api.skills_tested(question)),
            "cards": [card_json(card) for card in dealt.cards],
            "undealt": dealt.undealt,
            "withOthers": dealt.with_others,
            "lost": dealt.lost,
            "onward": onward and {"id": onward.pk, "name": onward.name},
        }
    )


@require_POST
@for_graders
def release(request: Request, course: Course, sitting: uuid.UUID) -> HttpResponse:
    api.release(request.membership, sitting)
    return HttpResponse(status=204)


@require_POST
@for_graders
def save(request: Request, course: Course, pk: int) -> HttpResponse:
    # On a shared computer, work that waited in the outbox must not go to whoever signs in next.
    if request.POST.get("grader") != str(request.user.pk):
        return HttpResponse(status=403)
    try:
        work = read_save(pk, request.POST.get("save", ""))
    except ValueError:
        return HttpResponseBadRequest()
    try:
        saved = api.save(request.membership, work)
    except api.SaveFailed as failure:
        reply: dict[str, Any] = {"refusal": str(failure), "failure": type(failure).__name__}
        if isinstance(failure, api.AnswerChanged):
            answer = Answer.objects.get(pk=min(failure.revisions))
            versions = map(version_json, api.history_of(answer, request.membership))
            reply |= {"revisions": failure.revisions, "versions": list(versions)}
        return JsonResponse(reply)
    except OperationalError:  # The database is busy or restarting: the outbox will try again.
        return HttpResponse(status=503)
    return JsonResponse({"question": question_json(saved.question, saved.skills)})


@require_safe
@for_graders
def history(request: Request, course: Course, pk: int, answer_id: int) -> HttpResponse:
    answer = get_object_or_404(own_question(request, pk).answers, pk=answer_id)
    try:
        versions = api.history_of(answer, request.membership)
    except api.NotYours as refusal:
        return JsonResponse({"versions": [], "refusal": str(refusal)})
    return JsonResponse({"versions": [version_json(version) for version in versions]})


@require_safe
@for_graders
def page(request: Request, course: Course, pk: int, answer_id: int, page_id: int) -> HttpResponse:
    answer = get_object_or_404(own_question(request, pk).answers, pk=answer_id)
    if not (jpeg := api.scanned_page(request.membership, answer, page_id)):
        raise Http404
    return HttpResponse(jpeg, content_type="image/jpeg")
