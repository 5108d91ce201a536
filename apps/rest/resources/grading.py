from typing import Any
from uuid import UUID

from rest_framework import serializers as s

from knowzones.errors import InputError

from ...courses.api import Role
from ...exams.api import Question
from ...grading import api
from ..operations import GRADING, Call, Routes
from ..shapes import Asked, Id, Text, Texts
from .answers import Base, Version
from .courses import COURSE
from .questions import QUESTION

routes = Routes(
    "Grading",
    "Who grades what, dealing answers to graders, and how far they agree.",
    {"question": lambda call: api.questions_for(call.member)},
)


class QuestionProgress(s.Serializer):
    question = s.IntegerField(source="question.pk")
    answers = s.IntegerField()
    graded = s.IntegerField()
    left = s.IntegerField()
    seconds_left = s.IntegerField(help_text="Second opinions still to give.")
    differences = s.IntegerField()
    from_key = s.BooleanField()
    graders = Texts(allow_null=True, help_text="Null if every grader may grade it.")


class GraderProgress(s.Serializer):
    name = s.CharField()
    answers = s.IntegerField()
    second_opinions = s.IntegerField()
    last_at = s.DateTimeField()


class OfQuestion(Asked):
    question = Id(required=False)


class Plan(s.Serializer):
    graders = s.ListField(
        child=Id(), allow_null=True, help_text="Members' ids, or null for every grader."
    )
    sample_percent = s.IntegerField(help_text="How many answers are graded twice.")
    show_names = s.BooleanField()
    points_by_hand = s.BooleanField()
    tag_every_mark = s.BooleanField(help_text="Tag full and zero marks too.")


class NewPlan(Asked, Plan):
    whole_exam = s.BooleanField(default=False, help_text="For every question of this exam.")


class Card(s.Serializer):
    """An answer, or several that are identical."""

    answers = Base(many=True)
    text = Text()
    pages = s.ListField(child=s.IntegerField())
    points = s.FloatField(allow_null=True)
    version = Version(allow_null=True)
    names = Texts(help_text="Empty for a grader, unless the plan shows names.")


class Deal(s.Serializer):
    question_revision = s.IntegerField()
    cards = Card(many=True)
    undealt = s.IntegerField()
    with_others = s.IntegerField()
    lost = s.ListField(child=s.IntegerField(), help_text="Of `holding`, those no longer yours.")


class Hand(Asked):
    sitting = s.UUIDField(help_text="Yours to choose, and the same until you stop grading.")
    pile = s.ChoiceField([pile.value for pile in api.Pile], default=api.Pile.TO_GRADE.value)
    count = s.IntegerField(min_value=0, max_value=api.MOST_CARDS, default=1)
    holding = s.ListField(child=Id(), default=list, help_text="Answers whose claims to renew.")
    find = Text(default="", help_text="In the graded pile, a student or grader. For instructors.")


class Marked(s.Serializer):
    marked = s.IntegerField()


class Agreement(s.Serializer):
    name = s.CharField()
    compared = s.IntegerField()
    agreed = s.IntegerField()
    stricter = s.IntegerField()
    kinder = s.IntegerField()
    kappa = s.FloatField(allow_null=True)


class Agreements(s.Serializer):
    by_skill = Agreement(many=True)
    by_grader = Agreement(many=True)


class Difference(s.Serializer):
    answers = Base(many=True)
    opinions = Version(many=True)


@routes.get(COURSE + "grading/questions/", roles=GRADING, lists=QuestionProgress)
def list_progress(call: Call) -> Any:
    """List how far each of your questions has come."""
    return call.page(api.progress_by_question(call.member))


@routes.get(COURSE + "grading/graders/", roles=GRADING, query=OfQuestion, lists=GraderProgress)
def list_graders(call: Call) -> Any:
    """List how much each grader has done. A grader sees only themselves."""
    pk = call.query.get("question")
    question = pk and api.questions_for(call.member).get(pk=pk)
    return call.page(api.progress_by_grader(call.member, question))


@routes.post(COURSE + "grading/keys/", roles=GRADING, gives=Marked)
def mark_from_keys(call: Call) -> Any:
    """Mark the unmarked answers to choice questions from their keys."""
    return {"marked": api.mark_from_keys(call.member)}


@routes.post(QUESTION + "deal/", roles=GRADING, body=Hand, gives=Deal)
def deal(call: Call, question: Question) -> Any:
    """Claim answers to grade, which no other grader is dealt for a few minutes."""
    dealt = api.deal(call.member, question, pile=api.Pile(call.body.pop("pile")), **call.body)
    cards = [
        vars(card) | {"answers": [{"id": pk, "revision": r} for pk, r in card.revisions.items()]}
        for card in dealt.cards
    ]
    return vars(dealt) | {"cards": cards, "question_revision": question.revision}


@routes.delete(COURSE + "grading/sittings/<uuid:sitting>/", roles=GRADING)
def end_sitting(call: Call, sitting: UUID) -> None:
    """Give back the answers that you still hold."""
    api.release(call.member, sitting)


@routes.get(QUESTION + "plan/", gives=Plan)
def read_plan(call: Call, question: Question) -> Any:
    """Read who grades a question, and how."""
    plan = api.plan_of(question)
    graders = plan.graders.values_list("pk", flat=True) if plan.restricted else None
    return vars(plan) | {"graders": graders}


@routes.put(QUESTION + "plan/", body=NewPlan, gives=Plan)
def set_plan(call: Call, question: Question) -> Any:
    """Set who grades a question, and how."""
    if (graders := call.body.pop("graders")) is not None:
        eligible = call.course.memberships.filter(role=Role.GRADER).in_bulk()
        if strangers := set(graders) - eligible.keys():
            raise InputError(f"Member {min(strangers)} is no grader here.", place="graders")
        graders = [eligible[pk] for pk in graders]
    api.set_plan(question, graders, **call.body)
    return read_plan(call, api.questions_for(call.member).get(pk=question.pk))


@routes.post(QUESTION + "regrade/")
def regrade(call: Call, question: Question) -> None:
    """Send a question's tagged answers back to the queue, and mark afresh from its key."""
    api.regrade(question, call.user)


@routes.get(QUESTION + "agreement/", gives=Agreements)
def read_agreement(call: Call, question: Question) -> Any:
    """Read how far graders agree on the answers that were graded twice."""
    by_skill, by_grader = api.agreement_in(question)
    return {"by_skill": by_skill, "by_grader": by_grader}


@routes.get(QUESTION + "differences/", lists=Difference)
def list_differences(call: Call, question: Question) -> Any:
    """List the differences of opinion. A save of the kind `settled` ends one."""
    return call.page(api.differences_in(question))
