"""An exam's questions as students saw them, and typing, editing and reordering them."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from knowzones.errors import InputError

from ..courses.api import Course, Request, Role, course_view
from . import api
from .typing_forms import QuestionForm


@require_safe
@course_view(Role.INSTRUCTOR)
def questions(request: Request, course: Course, exam_id: int) -> HttpResponse:
    exam = get_object_or_404(course.exams, pk=exam_id)
    context = {"course": course, "exam": exam, "questions": exam.questions.all()}
    return render(request, "exams/questions.html", context)


@course_view(Role.INSTRUCTOR)
def write(request: Request, course: Course, exam_id: int, pk: int | None = None) -> HttpResponse:
    exam = get_object_or_404(course.exams, pk=exam_id)
    question = None if pk is None else get_object_or_404(exam.questions, pk=pk)
    start = None if request.POST else QuestionForm.start(exam, question)
    form = QuestionForm(request.POST or None, request.FILES or None, initial=start)
    if form.is_valid():
        typed = form.typed()
        try:
            left_out = api.write_question(exam, typed, question)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            saved = api.find_questions(exam, [typed.name])[typed.name]
            for sentence in left_out:
                messages.warning(request, sentence)
            if "another" not in request.POST:
                return redirect(_place_of(saved))
            messages.success(request, f"{saved.name} was saved.")
            return redirect("exams:type-question", course.pk, exam.pk)
    context = {"course": course, "exam": exam, "question": question, "form": form}
    return render(request, "exams/write.html", context)


@require_POST
@course_view(Role.INSTRUCTOR)
def move(request: Request, course: Course, exam_id: int, pk: int) -> HttpResponse:
    question = get_object_or_404(get_object_or_404(course.exams, pk=exam_id).questions, pk=pk)
    if (place := request.POST.get("to", "")).isdecimal() and len(place) < 9:
        api.move_question(question, int(place))
    return redirect(_place_of(question))


@require_safe
@course_view(Role.INSTRUCTOR, Role.GRADER)
def image(request: Request, course: Course, digest: str) -> HttpResponse:
    return api.serve_image(course, digest)


def _place_of(question: api.Question) -> str:
    page = reverse("exams:questions", args=[question.exam.course_id, question.exam_id])
    return f"{page}#question-{question.pk}"
