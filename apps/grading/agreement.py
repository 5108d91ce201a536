"""Answers that were graded twice: how far graders agree, and what is left to settle."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from django.db.models import Count, F, Q

from ..exams.api import Question
from ..responses.api import Answer, Judgement, ReplacedMark, comparable
from .history import Version, versions_of
from .models import Grade
from .skills import SkillId, skills_tested

Kind = Grade.Kind


@dataclass
class Agreement:
    name: str
    pairs: Counter[tuple[bool, bool]] = field(default_factory=Counter)  # Own verdict, the other's.

    @property
    def compared(self) -> int:
        return self.pairs.total()

    @property
    def agreed(self) -> int:
        return self.pairs[True, True] + self.pairs[False, False]

    @property
    def stricter(self) -> int:
        return self.pairs[False, True]

    @property
    def kinder(self) -> int:
        return self.pairs[True, False]

    @property
    def kappa(self) -> float | None:
        """Cohen's (observed - chance) / (1 - chance). Undefined if every verdict is the same."""
        n, both = self.compared, self.pairs[True, True]
        own, other = both + self.kinder, both + self.stricter
        chance = own * other + (n - own) * (n - other)
        return (self.agreed * n - chance) / (n * n - chance) if chance < n * n else None


@dataclass(frozen=True)
class Difference:
    answers: list[Answer]  # Identical ones, which were graded together.
    opinions: list[Version]  # The first is one that counts for now.


def agreement_in(question: Question) -> tuple[list[Agreement], list[Agreement]]:
    """By skill and by grader, over blind opinions. A group of identical answers counts once."""
    skills = skills_tested(question)
    by_skill = {skill: Agreement(name) for skill, name in skills.items()}
    by_grader: dict[tuple[int | None, str], Agreement] = {}
    pairs = {
        (first.token or first.pk, second.token or second.pk): (first, second)
        for versions in _graded_twice(question).values()
        for first, second in _blind_pairs(versions)
    }
    for first, second in pairs.values():
        for skill, a, b in zip(skills, _said(first, skills), _said(second, skills), strict=True):
            if a is not None and b is not None:
                by_skill[skill].pairs[a, b] += 1
                for version, pair in ((first, (a, b)), (second, (b, a))):
                    grader = version.author_id, version.author
                    by_grader.setdefault(grader, Agreement(version.author)).pairs[pair] += 1
    return list(by_skill.values()), sorted(by_grader.values(), key=lambda each: each.name)


def differences_in(question: Question) -> list[Difference]:
    """Answers with an opinion that differs from the one that counts, and is not yet settled."""
    skills = skills_tested(question)
    found: dict[int, list[Version]] = {}
    rewritten_at = _rewritten_at(question)
    for answer, versions in _graded_twice(question).items():
        settled = max((each.pk for each in versions if each.kind == Kind.SETTLED), default=0)
        latest = {each.author_id: each for each in versions if each.pk > settled}
        others = [each for each in latest.values() if each.kind in (Kind.SECOND, Kind.CLASHED)]
        if since := rewritten_at.get(answer):
            others = [each for each in others if each.at > since]
        current = [each for each in versions if each.current]
        if current and any(_differ(a, b, skills) for a, b in combinations(current + others, 2)):
            found[answer] = current + others

    # What was graded as one group is settled as one, though the sample may hold only part of it.
    tokens = {token for opinions in found.values() if (token := opinions[0].token)}
    together = Judgement.objects.filter(
        answer__question=question, current=True, grade__token__in=tokens
    )
    groups: dict[object, list[int]] = defaultdict(list)
    for answer, token in together.values_list("answer", "grade__token"):
        groups[token].append(answer)
    answers = question.answers.select_related("student").in_bulk(
        {*found, *(answer for group in groups.values() for answer in group)}
    )
    differences: dict[object, Difference] = {}
    for answer, opinions in found.items():
        group = [answers[pk] for pk in groups.get(opinions[0].token, [answer]) if pk in answers]
        same = differences.setdefault(opinions[0].token or answer, Difference(group, opinions))
        listed = {each.token for each in same.opinions}
        same.opinions.extend([each for each in opinions if each.token not in listed])
    return list(differences.values())


def _graded_twice(question: Question) -> dict[int, list[Version]]:
    judgements = Judgement.objects.filter(answer__question=question)
    recorded = judgements.filter(grade__kind__in=[Kind.SECOND, Kind.CLASHED]).values("answer")
    graders = judgements.exclude(grader_name="").order_by().values("answer")
    imported = graders.annotate(n=Count("grader_name", distinct=True)).filter(n__gt=1)
    twice = judgements.filter(Q(answer__in=recorded) | Q(answer__in=imported.values("answer")))
    by_answer = defaultdict(list)
    for version in versions_of(twice, question.exam.course_id):
        by_answer[version.answer].append(version)
    return by_answer


def _rewritten_at(question: Question) -> dict[int, datetime.datetime]:
    """When each answer last had another text. An opinion from before then is of that text."""
    earlier = ReplacedMark.objects.filter(answer__question=question).exclude(text="")
    rows = earlier.exclude(text=F("answer__text")).order_by("pk")
    return {
        answer: at
        for answer, at, old, new in rows.values_list(
            "answer", "replaced_at", "text", "answer__text"
        )
        if comparable(old) != comparable(new)
    }


def _blind_pairs(versions: list[Version]) -> Iterator[tuple[Version, Version]]:
    by_pk = {version.pk: version for version in versions}
    for second in {each.author_id: each for each in versions if each.against}.values():
        yield by_pk[second.against or 0], second
    yield from combinations((each for each in versions if each.current), 2)


def _said(version: Version, skills: dict[SkillId, str]) -> tuple[bool | None, ...]:
    return (False,) * len(skills) if version.blank else version.shown(skills)


def _differ(a: Version, b: Version, skills: dict[SkillId, str]) -> bool:
    verdicts = zip(_said(a, skills), _said(b, skills), strict=True)
    return any({x, y} == {True, False} for x, y in verdicts) or (
        None not in (a.points, b.points) and a.points != b.points
    )
