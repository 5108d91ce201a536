"""How far grading has come, by question and by grader."""

import datetime
from collections import defaultdict
from dataclasses import dataclass
from html import unescape

from django.db.models import Count, F, Max, Q
from django.utils.html import strip_tags

from ..courses.api import Membership, Role
from ..exams.api import Question
from ..responses.api import Answer, Judgement
from .agreement import differences_in
from .keys import has_key
from .models import Grade, Plan
from .plans import plan_of, questions_for
from .queue import due, due_second


@dataclass(frozen=True)
class QuestionProgress:
    question: Question
    answers: int
    graded: int
    left: int
    seconds_left: int  # That this member could give.
    differences: int  # Counted for instructors only.
    from_key: bool  # Whether unmarked answers wait for the key.
    graders: list[str] | None  # None is everyone.

    @property
    def needed(self) -> int:
        return self.graded + self.left

    @property
    def gist(self) -> str:
        return unescape(strip_tags(self.question.text))[:200]


@dataclass(frozen=True)
class GraderProgress:
    name: str
    answers: int
    second_opinions: int
    last_at: datetime.datetime


def progress_by_question(member: Membership) -> list[QuestionProgress]:
    """The member's questions, newest exam first."""
    questions = questions_for(member).select_related("exam").annotate(tested=Count("skills"))
    answers = Answer.objects.filter(question__exam__course=member.course_id).values_list("question")
    partial = Q(points__gt=0, points__lt=F("question__maximum"))
    counts = {
        row[0]: row[1:]
        for row in answers.annotate(
            Count("pk"),
            unmarked=Count("pk", filter=Q(points=None)),
            part=Count("pk", filter=partial),
        )
    }
    judgements = Judgement.objects.filter(answer__question__exam__course=member.course_id)
    by_question = judgements.filter(current=True).values_list("answer__question")
    tagged = dict(by_question.annotate(Count("answer", distinct=True)))
    contested = judgements.filter(
        Q(grade__kind__in=[Grade.Kind.SECOND, Grade.Kind.CLASHED]) | ~Q(grader_name="")
    )
    disputable = set(contested.order_by().values_list("answer__question", flat=True).distinct())
    graders = defaultdict(list)
    assigned = Plan.graders.through.objects.filter(membership__course=member.course_id)
    for pk, name in assigned.values_list("plan", "membership__user__name"):
        graders[pk].append(name)

    progress = []
    for question in questions.order_by("-exam__date", "-exam", "position", "pk"):
        plan, graded = plan_of(question), tagged.get(question.pk, 0)
        total, unmarked, part = counts.get(question.pk, (0, 0, 0))
        left = 0
        # Most questions of a large quiz are all full and zero marks, and need no closer look.
        if unmarked or graded or (question.tested and (part or plan.tag_every_mark)):
            waiting = due(question)
            left = waiting.count()
            if left and graded:
                graded -= waiting.filter(judgements__current=True).distinct().count()
        settles = member.role == Role.INSTRUCTOR and question.pk in disputable
        progress.append(
            QuestionProgress(
                question=question,
                answers=total,
                graded=graded,
                left=left,
                seconds_left=due_second(question, member.user_id).count(),
                differences=len(differences_in(question)) if settles else 0,
                from_key=bool(unmarked) and has_key(question),
                graders=sorted(graders[question.pk]) if plan.restricted else None,
            )
        )
    return progress


def progress_by_grader(
    member: Membership, question: Question | None = None
) -> list[GraderProgress]:
    """Everyone's work for an instructor, and their own for a grader."""
    work = Judgement.objects.filter(
        answer__question__exam__course=member.course_id, grade__isnull=False, author__isnull=False
    )
    if question:
        work = work.filter(answer__question=question)
    if member.role != Role.INSTRUCTOR:
        work = work.filter(author=member.user_id)
    rows = work.values_list("author", "author__name").annotate(
        first=Count("answer", distinct=True, filter=Q(grade__kind=Grade.Kind.FIRST)),
        second=Count("answer", distinct=True, filter=Q(grade__kind=Grade.Kind.SECOND)),
        last=Max("created_at"),
    )
    return [GraderProgress(*row[1:]) for row in rows.order_by("author__name")]
