"""Every version of an answer's tags and mark, with its author and time."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet

from ..courses.api import Membership, Role
from ..responses.api import Answer, Judgement, ReplacedMark, Tag, Verdict, comparable
from .failures import NotYours
from .models import Grade
from .skills import SkillId, successors

KINDS = {**dict(Grade.Kind.choices), "": "Imported", "mark": "Mark changed", "text": "New text"}
OF_GRADE = ("kind", "token", "blank", "points", "by_share", "against")
GONE = "A former member"


@dataclass
class Version:
    pk: int
    answer: int
    author_id: int | None
    author: str
    at: datetime.datetime
    current: bool = False
    comment: str = ""
    kind: str = ""  # A key of `KINDS`. A change of mark or text has no tags.
    token: UUID | None = None
    blank: bool = False
    points: float | None = None
    by_share: bool = False
    against: int | None = None
    tags: dict[SkillId, Verdict] = field(default_factory=dict)

    @property
    def what(self) -> str:
        return KINDS[self.kind]

    def shown(self, skills: Iterable[SkillId]) -> tuple[bool | None, ...]:
        return tuple(self.tags[skill].shown if skill in self.tags else None for skill in skills)


def versions_of(judgements: QuerySet[Judgement], course_id: int) -> list[Version]:
    """Oldest first."""
    rows = judgements.values(
        *("pk", "answer", "author_id", "grader_name", "author__name", "current", "comment"),
        at=F("created_at"),
        **{name: F(f"grade__{name}") for name in OF_GRADE},
    )
    versions = {}
    for row in map(dict[str, Any], rows):
        in_file, user = row.pop("grader_name"), row.pop("author__name")
        if in_file:  # A file's named grader is not the user who uploaded it.
            row["author_id"] = None
        row["kind"] = row["kind"] or ""
        versions[row["pk"]] = Version(author=in_file or user or GONE, **row)
    if versions:
        into = successors(course_id)
        tags = Tag.objects.filter(judgement__in=judgements).order_by("pk")
        for pk, concept, level, shown, comment in tags.values_list(
            "judgement", "concept", "level", "shown", "comment"
        ):
            if pk in versions:
                versions[pk].tags[into.get(concept, concept), level] = Verdict(shown, comment)
    return list(versions.values())


def history_of(answer: Answer, member: Membership) -> list[Version]:
    """Oldest first. A grader sees only answers that they graded, and second opinions stay blind."""
    versions = versions_of(answer.judgements.all(), member.course_id)
    if member.role != Role.INSTRUCTOR:
        own = [version for version in versions if version.author_id == member.user_id]
        if not own:
            raise NotYours("An answer’s history opens once you have graded it.")
        if all(version.kind == Grade.Kind.SECOND for version in own):
            return own
        versions = [version for version in versions if version.kind != Grade.Kind.SECOND]
    return sorted([*versions, *_other_changes(answer, versions)], key=lambda version: version.at)


def _other_changes(answer: Answer, versions: list[Version]) -> Iterator[Version]:
    """Those that no version accounts for: by an import, or from the key."""
    replaced = list(answer.replaced_marks.select_related("author").order_by("pk"))
    saved_at = {version.at for version in versions}
    states: list[ReplacedMark | Answer] = [*replaced, answer]
    for old, new in zip(replaced, states[1:], strict=True):
        if old.replaced_at in saved_at:
            continue
        name = old.author.name if old.author else GONE
        change = partial(Version, 0, answer.pk, old.author_id, name, old.replaced_at)
        if old.text and comparable(old.text) != comparable(new.text):
            yield change(kind="text", comment=f"It was: {old.text}")
        if old.points != new.points:
            was = "" if old.points is None else f"It was {old.points:g}."
            yield change(kind="mark", points=new.points, comment=was)
