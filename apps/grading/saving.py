"""Storing one grader's verdict on an answer, or on a group of identical ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from django.db.models import F

from ..courses.api import Membership, Role, changing
from ..exams.api import Question
from ..responses.api import LONGEST_COMMENT, Answer, Judgement, Verdict, judge
from . import failures
from .models import Grade
from .plans import questions_for
from .skills import SkillId, skills_tested, successors

Kind = Grade.Kind


@dataclass(frozen=True)
class Save:
    question: int
    question_revision: int
    revisions: Mapping[int, int]  # For each answer, the revision that the grader saw.
    tags: Mapping[SkillId, Verdict] = field(default_factory=dict)
    blank: bool = False
    points: float | None = None  # None leaves the mark as it is.
    by_share: bool = False  # Give points for the share of the tags that are shown.
    comment: str = ""
    kind: Kind = Kind.FIRST
    token: UUID = field(default_factory=uuid4)  # A save that is sent twice is stored once.
    # The token of this grader's last save of these answers, if its reply has not been seen.
    follows: UUID | None = None


@dataclass(frozen=True)
class Saved:
    question: Question  # As it now stands. If its revision has moved on, tell the grader.
    skills: dict[SkillId, str]


def save(member: Membership, work: Save) -> Saved:
    """Store `work`, or raise the `SaveFailed` that says why not.

    A skill that was added to the question meanwhile stays unjudged, and a tag on one that was
    taken off is dropped.
    """
    _check_form(member, work)
    # As much as can be is done before the lock, for which every other grader waits.
    question, skills = _question(member, work)
    wanted = Answer.objects.filter(question=question, pk__in=work.revisions).annotate(
        skills_revision=F("question__revision"), maximum=F("question__maximum")
    )
    earlier = Grade.objects.filter(
        token__in=[*filter(None, [work.token, work.follows])], judgement__author=member.user_id
    ).values_list("token", "kind", "judgement__answer", "judgement__base_revision")
    # Every writer of tags, marks and skills holds the course's row, so what is read here holds.
    with changing(member.course):
        answers = list(wanted.select_for_update(of=("self",)))
        if not answers or len(answers) < len(work.revisions):
            raise failures.AnswerGone("This answer has been deleted.")
        if (answers[0].skills_revision, answers[0].maximum) != (
            question.revision,
            question.maximum,
        ):
            question, skills = _question(member, work)
        if repeated := [row for row in earlier if row[0] == work.token]:
            clashed = {answer for _, kind, answer, _ in repeated if kind == Kind.CLASHED}
        else:
            own = {answer: base + 1 for _, kind, answer, base in earlier if kind == Kind.FIRST}
            clashed = _store(member, work, question, skills, answers, {**work.revisions, **own})
    if clashed:
        raise failures.AnswerChanged({a.pk: a.revision for a in answers if a.pk in clashed})
    return Saved(question, skills)


def _question(member: Membership, work: Save) -> tuple[Question, dict[SkillId, str]]:
    for question in questions_for(member).filter(pk=work.question).defer("text", "options"):
        return question, skills_tested(question)
    raise failures.NotYours("This question has been deleted, or given to other graders.")


def _store(
    member: Membership,
    work: Save,
    question: Question,
    skills: dict[SkillId, str],
    answers: Sequence[Answer],
    bases: dict[int, int],
) -> set[int]:
    """Returns the answers that someone else has changed."""
    tags = {} if work.blank else _tags(member, work, question, skills)
    points = _points(work, question, tags)
    second = work.kind == Kind.SECOND
    against = _first_opinions(member, answers) if second else {}
    clashed = {a.pk for a in answers if not second and a.revision != bases[a.pk]}
    judgements = judge(
        {answer: bases[answer.pk] for answer in answers},
        tags,
        points=points,
        comment=work.comment,
        author_id=member.user_id,
        only_recorded=against.keys() | clashed,
    )
    Grade.objects.bulk_create(
        Grade(
            judgement=judgement,
            token=work.token,
            kind=Kind.CLASHED if judgement.answer_id in clashed else work.kind,
            blank=work.blank,
            points=points,
            by_share=work.by_share and work.points is None,
            against_id=against.get(judgement.answer_id),
        )
        for judgement in judgements
    )
    return clashed


def _check_form(member: Membership, work: Save) -> None:
    if work.kind == Kind.CLASHED or (work.kind == Kind.SETTLED and member.role != Role.INSTRUCTOR):
        raise failures.NotYours("Only an instructor settles differences.")
    for comment in (work.comment, *(verdict.comment for verdict in work.tags.values())):
        if len(comment) > LONGEST_COMMENT:
            raise failures.BadComment(f"A comment can have {LONGEST_COMMENT:,} characters at most.")
        if "\0" in comment:
            raise failures.BadComment("A comment holds a null character, which cannot be stored.")


def _tags(
    member: Membership, work: Save, question: Question, skills: dict[SkillId, str]
) -> dict[SkillId, Verdict]:
    if work.tags.keys() <= skills.keys():
        return dict(work.tags)
    into = successors(member.course_id)
    tags = {(into.get(concept, concept), level): v for (concept, level), v in work.tags.items()}
    if tags.keys() - skills.keys() and work.question_revision == question.revision:
        raise failures.UnknownSkill(f"{question.name} does not test one of these skills.")
    return {skill: verdict for skill, verdict in tags.items() if skill in skills}


def _points(work: Save, question: Question, tags: dict[SkillId, Verdict]) -> float | None:
    if work.points is None and not work.by_share:
        return None
    if (maximum := question.maximum) is None:
        raise failures.BadPoints(f"{question.name} needs a maximum before it can be given points.")
    if work.points is not None:
        if not 0 <= work.points <= maximum:
            raise failures.BadPoints(f"The points must be between 0 and {maximum:g}.")
        return work.points
    if not tags:
        return 0.0 if work.blank else None
    shown = sum(verdict.shown for verdict in tags.values())
    # Rounding must not turn a full mark into a partial one, or take it past the maximum.
    return maximum if shown == len(tags) else min(round(maximum * shown / len(tags), 2), maximum)


def _first_opinions(member: Membership, answers: Sequence[Answer]) -> dict[int, int]:
    firsts = Judgement.objects.filter(answer__in=answers).exclude(grade__kind=Kind.SECOND)
    against = dict(firsts.filter(current=True).values_list("answer", "pk"))
    if len(against) < len(answers) or firsts.filter(author=member.user_id, source=None).exists():
        raise failures.NoSecondOpinion("A second opinion needs a first, by someone else.")
    return against
