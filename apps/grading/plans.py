"""Who grades each question, and how."""

from collections.abc import Collection, Iterable
from typing import TypedDict, Unpack

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from knowzones.errors import InputError

from ..courses.api import Membership, Role, User
from ..exams.api import Question, update_questions
from ..responses.api import Answer
from ..scans.api import page_jpeg, pages_holding
from .keys import has_key, mark_from_key
from .models import Claim, Plan


class PlanChanges(TypedDict, total=False):
    show_names: bool
    points_by_hand: bool
    tag_every_mark: bool
    sample_percent: int


def questions_for(member: Membership) -> QuerySet[Question]:
    """The questions that this member may grade. Every grading page is filtered through it."""
    questions = Question.objects.filter(exam__course=member.course_id).select_related("plan")
    if member.role == Role.INSTRUCTOR:
        return questions
    if member.role != Role.GRADER:
        return questions.none()
    assigned = Plan.graders.through.objects.filter(plan=OuterRef("pk"), membership=member)
    return questions.filter(Q(plan=None) | Q(plan__restricted=False) | Exists(assigned))


def plan_of(question: Question) -> Plan:
    return getattr(question, "plan", None) or Plan(question=question)


def sees_names(member: Membership, question: Question) -> bool:
    return member.role == Role.INSTRUCTOR or plan_of(question).show_names


def scanned_page(member: Membership, answer: Answer, page_id: int) -> bytes | None:
    """A JPEG, if that page holds this answer. The name is covered unless the member sees names."""
    if page_id not in pages_holding(answer.question, [answer.student_id]).get(
        answer.student_id, ()
    ):
        return None
    return page_jpeg(page_id, hide_name=not sees_names(member, answer.question))


def change_plan(question: Question, **changes: Unpack[PlanChanges]) -> None:
    if not 0 <= changes.get("sample_percent", 0) <= 100:
        raise InputError("The sample must be between 0% and 100% of the answers.")
    question.plan, _ = Plan.objects.update_or_create(question=question, defaults=changes)


@transaction.atomic
def assign(question: Question, graders: Iterable[Membership] | None) -> None:
    """Leave the question to these graders and the instructors or, with None, to every grader."""
    chosen = list(graders or ())
    if any(member.course_id != question.exam.course_id for member in chosen):
        raise InputError("One of these graders is not in the course.")
    question.plan, _ = Plan.objects.update_or_create(
        question=question, defaults={"restricted": graders is not None}
    )
    question.plan.graders.set(chosen)


@transaction.atomic
def set_plan(
    question: Question,
    graders: Collection[Membership] | None,
    *,
    whole_exam: bool = False,
    **changes: Unpack[PlanChanges],
) -> None:
    for each in question.exam.questions.all() if whole_exam else [question]:
        assign(each, graders)
        change_plan(each, **changes)


def mark_from_keys(member: Membership) -> int:
    """Mark each of the member's questions that has a key. Returns how many marks were given."""
    return sum(mark_from_key(question, member.user) for question in questions_for(member))


def void(question: Question, voided: bool = True) -> None:
    """Leave the question out of the zones and the queue. Its marks and tags are kept."""
    update_questions(question.exam.course, {question: {"voided": voided}})


@transaction.atomic
def regrade(question: Question, author: User) -> None:
    """Send every tagged answer back to the queue, and mark choices afresh from the key.

    An answer's old tags count until it is graded again.
    """
    if has_key(question):
        mark_from_key(question, author, again=True)
    question.plan, _ = Plan.objects.update_or_create(
        question=question, defaults={"regraded_at": timezone.now()}
    )
    Claim.objects.filter(answer__question=question).delete()
