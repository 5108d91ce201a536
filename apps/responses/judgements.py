"""Storing graders' tags. Each save is a new judgement, and the one before it is kept."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import batched
from typing import NamedTuple

from django.db.models import F, Max
from django.utils import timezone

from ..courses.api import Course, User, changing
from . import bulk
from .marks import Cell, check_cells
from .models import Answer, Import, Judgement, ReplacedMark, Tag

Verdicts = Mapping[tuple[int, int], bool]  # Whether each (concept id, level) is shown.

LONGEST_COMMENT = 2000
IDS_AT_ONCE = 10_000  # Within SQLite's limit on a query's parameters.


class Verdict(NamedTuple):
    shown: bool
    comment: str = ""


class Standing(NamedTuple):
    """A current judgement."""

    pk: int
    imported: bool
    grader_name: str
    verdicts: dict[tuple[int, int], bool]


def store_tags(
    course: Course,
    tags: Mapping[Cell, Verdicts],
    author: User | None = None,
    grader_name: str = "",
) -> None:
    """Make these the current tags of their answers, as judged by hand."""
    with changing(course):
        standing = standing_judgements(check_cells(course, tags))
        set_current((old.pk for cell in tags for old in standing.get(cell, ())), False)
        append_judgements({(cell, grader_name): tags[cell] for cell in tags}, author=author)


def judge(
    bases: Mapping[Answer, int],
    tags: Mapping[tuple[int, int], Verdict],
    *,
    points: float | None,
    comment: str,
    author_id: int,
    only_recorded: Collection[int] = (),
) -> list[Judgement]:
    """Give the same tags, and points if any, to a few answers, each with its base revision.

    For the answers in `only_recorded`, the judgement joins the history and changes nothing. The
    others' revisions rise by one. Call it inside `changing(course)`.
    """
    now = timezone.now()
    if applied := [answer for answer in bases if answer.pk not in only_recorded]:
        Judgement.objects.filter(answer__in=applied, current=True).update(current=False)
        # An imported mark that a grader confirms becomes theirs, and so outlives the import.
        marked = [a for a in applied if points is not None and (points != a.points or a.source_id)]
        ReplacedMark.objects.bulk_create(
            ReplacedMark(
                answer=answer,
                points=answer.points,
                text=answer.text,
                source_id=answer.source_id,
                author_id=author_id,
                replaced_at=now,
            )
            for answer in marked
        )
        mark = {"points": points, "source": None} if marked else {}
        changed = Answer.objects.filter(pk__in=[answer.pk for answer in applied])
        changed.update(revision=F("revision") + 1, **mark)
    judgements = Judgement.objects.bulk_create(
        Judgement(
            answer=answer,
            author_id=author_id,
            grader_name="",
            base_revision=base,
            comment=comment,
            created_at=now,
            current=answer.pk not in only_recorded,
        )
        for answer, base in bases.items()
    )
    bulk.insert(
        Tag,
        ("judgement_id", "concept_id", "level", "shown", "comment"),
        ((each.pk, *skill, *verdict) for each in judgements for skill, verdict in tags.items()),
    )
    return judgements


def standing_judgements(question_ids: Collection[int]) -> dict[Cell, list[Standing]]:
    current = Judgement.objects.filter(answer__question__in=question_ids, current=True)
    verdicts: dict[int, dict[tuple[int, int], bool]] = defaultdict(dict)
    tags = Tag.objects.filter(judgement__in=current)
    for pk, concept, level, shown in tags.values_list("judgement", "concept", "level", "shown"):
        verdicts[pk][concept, level] = shown
    standing = defaultdict(list)
    for pk, student, question, source, grader_name in current.values_list(
        "pk", "answer__student", "answer__question", "source", "grader_name"
    ):
        standing[student, question].append(Standing(pk, bool(source), grader_name, verdicts[pk]))
    return dict(standing)


def set_current(judgement_ids: Iterable[int], current: bool) -> None:
    for chunk in batched(judgement_ids, IDS_AT_ONCE, strict=False):
        Judgement.objects.filter(pk__in=chunk).update(current=current)


def append_judgements(
    judged: Mapping[tuple[Cell, str], Verdicts],
    *,
    author: User | None,
    source: Import | None = None,
) -> None:
    """Add a judgement for each answer and grader's name. Call it inside `changing(course)`."""
    cells = sorted({cell for cell, _ in judged})
    bulk.insert(Answer, ("student_id", "question_id"), cells, "ON CONFLICT DO NOTHING")
    question_ids = {question for _, question in cells}
    stored = Answer.objects.filter(question__in=question_ids)
    answers = {
        row[:2]: row[2:] for row in stored.values_list("student", "question", "pk", "revision")
    }

    newest = Judgement.objects.aggregate(pk=Max("pk", default=0))["pk"]
    stamp = (author.pk if author else None, source.pk if source else None, bulk.now())
    bulk.insert(
        Judgement,
        ("answer_id", "base_revision", "grader_name", "author_id", "source_id", "created_at"),
        ((*answers[cell], grader_name, *stamp) for cell, grader_name in judged),
    )
    added = Judgement.objects.filter(answer__question__in=question_ids, pk__gt=newest)
    ids = {row[1:]: row[0] for row in added.values_list("pk", "answer", "grader_name")}
    bulk.insert(
        Tag,
        ("judgement_id", "concept_id", "level", "shown"),
        (
            (ids[answers[cell][0], grader_name], concept, level, shown)
            for (cell, grader_name), verdicts in judged.items()
            for (concept, level), shown in verdicts.items()
        ),
    )
    Answer.objects.filter(pk__in=added.values("answer")).update(revision=F("revision") + 1)
