from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from knowzones.engine.zones.vocabulary import LEVEL_NAMES, UNDERSTAND
from knowzones.errors import InputError
from knowzones.formats.questions.markup import plain_text

from ..courses.api import Course, Request, Role, course_view
from ..graphs.api import concepts_of
from . import api
from .forms import ExamForm, NewQuestionsForm, QuestionEditForm


@require_safe
@course_view(Role.INSTRUCTOR)
def exam_list(request: Request, course: Course) -> HttpResponse:
    return render(request, "exams/list.html", {"course": course, "exams": api.exams_of(course)})


@course_view(Role.INSTRUCTOR)
def new_exam(request: Request, course: Course) -> HttpResponse:
    form = ExamForm(request.POST or None)
    if form.is_valid():
        try:
            exam = api.create_exam(course, **form.cleaned_data)
        except InputError as error:
            form.add_error("name", str(error))
        else:
            return redirect("exams:exam", course.pk, exam.pk)
    return render(request, "exams/new.html", {"course": course, "form": form})


@course_view(Role.INSTRUCTOR)
def exam_settings(request: Request, course: Course, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(course.exams, pk=exam_id)
    form = ExamForm(request.POST or None, initial={"name": exam.name, "date": exam.date})
    if form.is_valid():
        try:
            api.update_exam(exam, **form.cleaned_data)
        except InputError as error:
            form.add_error("name", str(error))
        else:
            messages.success(request, "The exam was saved.")
            return redirect("exams:exam", course.pk, exam.pk)
    context = {"course": course, "exam": exam, "form": form, "questions": exam.questions.all()}
    return render(request, "exams/settings.html", context)


@course_view(Role.INSTRUCTOR)
def delete_exam(request: Request, course: Course, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(api.exams_of(course), pk=exam_id)
    if request.method != "POST":
        return render(request, "exams/delete.html", {"course": course, "exam": exam})
    api.delete_exam(exam)
    messages.success(request, f"“{exam.name}” was deleted.")
    return redirect("exams:list", course.pk)


@course_view(Role.INSTRUCTOR)
def add_questions(request: Request, course: Course, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(course.exams, pk=exam_id)
    form = NewQuestionsForm(request.POST or None)
    if form.is_valid():
        try:
            api.questions_named(exam, form.cleaned_data["names"])
        except InputError as error:
            form.add_error("names", str(error))
        else:
            return redirect("exams:exam", course.pk, exam.pk)
    context = {"course": course, "exam": exam, "form": form}
    return render(request, "exams/add_questions.html", context)


@require_POST
@course_view(Role.INSTRUCTOR)
def delete_question(request: Request, course: Course, exam_id: int, pk: int) -> HttpResponse:
    question = _question(course, exam_id, pk)
    api.delete_question(question)
    messages.success(request, f"Question {question.name} was deleted.")
    return redirect("exams:settings", course.pk, exam_id)


@require_safe
@never_cache  # The Back button must not show the map as it was before its edits.
@course_view(Role.INSTRUCTOR)
def mapping(request: Request, course: Course, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(course.exams, pk=exam_id)
    questions = list(exam.questions.all())
    skills = api.skills_of(questions)
    offers = api.suggest_skills(course, questions)
    start = {
        "levels": LEVEL_NAMES,
        "defaultLevel": UNDERSTAND,
        "concepts": _concept_names(course),
        "questions": [
            {
                "id": question.pk,
                "name": question.name,
                "text": Truncator(plain_text(question.text)).chars(300),
                "skills": skills[question.pk],
                "offer": offers[question.pk]._asdict(),
                "settings": {
                    "maximum": question.maximum,
                    "pass_percent": round(question.pass_share * 100, 6),
                    "format": question.format,
                    "purpose": question.purpose,
                    "voided": question.voided,
                },
            }
            for question in questions
        ],
    }
    context = {
        "course": course,
        "exam": exam,
        "start": start,
        "formats": api.Question.Format.choices,
        "purposes": api.Question.Purpose.choices,
    }
    return render(request, "exams/mapping.html", context)


@require_POST
@course_view(Role.INSTRUCTOR)
def edit_question(request: Request, course: Course, exam_id: int, pk: int) -> HttpResponse:
    """Apply one edit. Sending it twice does no harm, so the page retries when in doubt."""
    question = _question(course, exam_id, pk)
    form = QuestionEditForm(request.POST)
    refusal = ""
    try:
        if not form.is_valid():
            raise InputError(" ".join(str(errors[0]) for errors in form.errors.values()))
        if changes := form.changes():
            api.update_questions(course, {question: changes})
        else:
            api.edit_skills(question, add=form.skills("add"), remove=form.skills("remove"))
    except InputError as error:
        refusal = str(error)
    skills = api.skills_of([question])[question.pk]
    return JsonResponse({"refusal": refusal, "skills": skills, "concepts": _concept_names(course)})


def _question(course: Course, exam_id: int, pk: int) -> api.Question:
    return get_object_or_404(get_object_or_404(course.exams, pk=exam_id).questions, pk=pk)


def _concept_names(course: Course) -> list[str]:
    return list(concepts_of(course).values_list("name", flat=True))
