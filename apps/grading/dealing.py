"""Handing answers to graders, a few at a time, so that no two hold the same one."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID
from zlib import crc32

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from ..courses.api import Membership, Role, Student
from ..exams.api import Question
from ..responses.api import Answer, Judgement, comparable
from ..scans.api import pages_holding
from .history import Version, versions_of
from .keys import awaiting_key, mark_from_key
from .models import Claim
from .plans import questions_for, sees_names
from .queue import due, due_second

MOST_CARDS = 20
LEASE = datetime.timedelta(minutes=3)  # An open page renews its claims well within this.


class Pile(StrEnum):
    TO_GRADE = "first"
    SECOND = "second"
    GRADED = "graded"  # A grader's own work; for an instructor, everyone's.


class Row(NamedTuple):
    pk: int
    revision: int
    student: int
    text: str
    points: float | None


@dataclass
class Card:
    """An answer, or several that are identical and have the same mark and tags."""

    revisions: dict[int, int]  # By answer id.
    text: str
    pages: list[int]  # Ids of scanned pages.
    points: float | None
    version: Version | None
    names: list[str] = field(default_factory=list)  # Empty where names are hidden.


@dataclass(frozen=True)
class Deal:
    cards: list[Card]
    undealt: int  # Answers in the pile that are not in this grader's hands.
    with_others: int  # Those of them that other graders hold.
    lost: list[int]  # Those of `holding` that another grader has taken or graded.


def deal(
    member: Membership,
    question: Question,
    sitting: UUID,
    *,
    pile: Pile = Pile.TO_GRADE,
    count: int = 1,
    holding: Collection[int] = (),
    find: str = "",
) -> Deal:
    """Claim up to `count` more cards, and renew the claims on the answers in `holding`.

    Partial marks come first, then unmarked answers; within each, the largest groups. In the graded
    pile, an instructor can `find` a student's answer, or a grader's work, by name.
    """
    mark_from_key(question, member.user)  # What the key can mark is not for a person to.
    holding = set(holding)
    answers = _answers(member, question, pile, find)
    rows = [Row(*row) for row in answers.values_list(*Row._fields)]
    waiting = {row.pk for row in rows}
    pages = pages_holding(question)
    versions = {}
    if pile != Pile.SECOND:
        versions = _current_versions(member, question, waiting)

    groups: dict[Hashable, list[Row]] = defaultdict(list)
    for row in rows:
        if row.pk not in holding:
            groups[_likeness(row, versions.get(row.pk), row.student in pages)].append(row)
    ordered = sorted(groups.values(), key=lambda group: _urgency(group, question, pages))
    if pile == Pile.GRADED:
        dealt, taken = ordered[:count], set[int]()
    else:
        kept = holding & waiting
        dealt, taken = _claim(member, question, sitting, pile == Pile.SECOND, ordered, count, kept)

    names = {}
    if sees_names(member, question):
        students = Student.objects.filter(pk__in=[row.student for group in dealt for row in group])
        names = {s.pk: f"{s.name} ({s.code})" if s.name else s.code for s in students}
    cards = [
        Card(
            revisions={row.pk: row.revision for row in group},
            text=group[0].text,
            pages=pages.get(group[0].student, []),
            # The mark may be the first grader's, and would give their tags away.
            points=None if pile == Pile.SECOND else group[0].points,
            version=versions.get(group[0].pk),
            names=[names[row.student] for row in group if names],
        )
        for group in dealt
    ]
    lost = sorted(holding - (waiting - taken))
    undealt = waiting - holding - {pk for card in cards for pk in card.revisions}
    return Deal(cards, len(undealt), len(taken & undealt), lost)


def next_question(member: Membership, question: Question) -> Question | None:
    """The exam's next question, going round, of which the member would be dealt an answer."""
    siblings = list(questions_for(member).filter(exam=question.exam_id).defer("text"))
    at = siblings.index(question)
    held = Claim.objects.filter(answer=OuterRef("pk"), second=False, expires_at__gt=timezone.now())
    free = ~Exists(held.exclude(grader=member.user_id))
    for other in siblings[at + 1 :] + siblings[:at]:
        waiting = set(due(other).filter(free).values_list("student", flat=True))
        if waiting and waiting - awaiting_key(other):
            return other
    return None


def release(member: Membership, sitting: UUID) -> None:
    Claim.objects.filter(grader=member.user_id, sitting=sitting).delete()


def _answers(member: Membership, question: Question, pile: Pile, find: str) -> QuerySet[Answer]:
    if pile == Pile.TO_GRADE:
        return due(question)
    if pile == Pile.SECOND:
        return due_second(question, member.user_id)
    if member.role == Role.INSTRUCTOR and find:
        theirs = Judgement.objects.filter(answer=OuterRef("pk"), author__name__iexact=find)
        named = Q(student__name__icontains=find) | Q(student__code__icontains=find)
        return question.answers.filter(named | Exists(theirs))
    if member.role == Role.INSTRUCTOR:
        return question.answers.filter(Exists(Judgement.objects.filter(answer=OuterRef("pk"))))
    own = Judgement.objects.filter(
        answer=OuterRef("pk"), author=member.user_id, grade__kind="first"
    )
    return question.answers.filter(Exists(own))


def _current_versions(member: Membership, question: Question, ids: set[int]) -> dict[int, Version]:
    current = Judgement.objects.filter(answer__question=question, current=True)
    if not (tagged := ids.intersection(current.values_list("answer", flat=True))):
        return {}
    versions = versions_of(current.filter(answer__in=tagged), member.course_id)
    return {version.answer: version for version in versions}


def _likeness(row: Row, version: Version | None, scanned: bool) -> Hashable:
    text = comparable(row.text)
    if scanned or not text:
        return row.pk
    return text, row.points, version and (frozenset(version.tags.items()), version.comment)


def _urgency(
    group: list[Row], question: Question, scanned: Collection[int]
) -> tuple[int, int, int]:
    _, _, student, text, points = min(group)
    rank = 1 if points is None else 0 if 0 < points < (question.maximum or 0) else 2
    # Papers on a desk are in the roster's order. On screen, that order would hint at names.
    shuffled = crc32(b"%d %d" % (question.pk, student))
    return rank, -len(group), shuffled if text or student in scanned else student


@transaction.atomic
def _claim(
    member: Membership,
    question: Question,
    sitting: UUID,
    second: bool,
    groups: list[list[Row]],
    count: int,
    kept: set[int],
) -> tuple[list[list[Row]], set[int]]:
    """The groups that were claimed, and the answers that others hold."""
    # Dealers take turns on the question's row, which leaves the course's free for saves.
    list(Question.objects.filter(pk=question.pk).select_for_update(no_key=True).values("pk"))
    now = timezone.now()
    live = Claim.objects.filter(answer__question=question, second=second, expires_at__gt=now)
    taken = set(live.exclude(grader=member.user_id).values_list("answer", flat=True))
    dealt = [free for group in groups if (free := [row for row in group if row.pk not in taken])]
    dealt = dealt[:count]
    # A save leaves its claim to expire, so a pile read just before that save deals nothing twice.
    claim = {"second": second, "grader_id": member.user_id, "sitting": sitting}
    Claim.objects.bulk_create(
        (
            Claim(answer_id=pk, expires_at=now + LEASE, **claim)
            for pk in (kept - taken) | {row.pk for group in dealt for row in group}
        ),
        update_conflicts=True,
        unique_fields=["answer", "second"],
        update_fields=["grader", "sitting", "expires_at"],
    )
    return dealt, taken
