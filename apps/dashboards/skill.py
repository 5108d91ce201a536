"""One skill: who is in which zone, and from which questions."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.utils.safestring import SafeString

from knowzones.engine.zones.claims import READING_ORDER, uncertain
from knowzones.engine.zones.pieces import pieces_of
from knowzones.engine.zones.reasons import basis
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Skill, Zone
from knowzones.formats.questions.markup import plain_text

from ..exams.api import Question
from .classroom import Classroom
from .figures import LABELS, Label, bar, percents, share
from .ordering import Person
from .reteach import Lesson


class Placed(NamedTuple):
    person: Person
    zone: Zone
    probability: float
    reason: str


class Asked(NamedTuple):
    exam: str
    question: str
    id: int
    others: list[Skill]
    passed: int
    failed: int

    @property
    def share(self) -> str:
        return share(self.passed, self.passed + self.failed)


class Band(NamedTuple):
    """The students in one zone, divided by their reason."""

    label: Label
    size: int
    share: str
    reasons: list[tuple[str, int, SafeString]]


class Neighbour(NamedTuple):
    skill: Skill
    url: str
    bar: SafeString


class SkillReport:
    def __init__(self, room: Classroom, skill: Skill) -> None:
        self.room, self.skill, self.position = room, skill, room.graph.index[skill]
        self.level_name = LEVEL_NAMES[skill.level]
        self.chapter = room.chapters.get(skill.concept, "")
        self.requires = self._neighbours(list(room.graph.requires[self.position]))
        self.required_by = self._neighbours(room.graph.required_by[self.position])
        # Links start at Understand, so a higher level would otherwise seem to lead nowhere.
        understood = room.graph.index.get(Skill(skill.concept), self.position)
        later = room.graph.required_by[understood] if understood < self.position else []
        own = room.graph.levels[self.position]
        self.needing_the_concept = self._neighbours([n for n in later if n not in own])
        topics = (topic for topic in room.result.reteaching.topics if topic.skill == skill)
        self.lesson = next((Lesson(room, topic) for topic in topics), None)

    @cached_property
    def students(self) -> list[Placed]:
        """Those with any evidence, on this skill or another."""
        assessment, assessed = self.room.assessment, self.room.result.assessed.tolist()
        codes, words = basis(assessment, skills=[self.position])
        zones, reasons = assessment.zones[:, self.position].tolist(), codes[:, 0].tolist()
        probabilities, by_number = assessment.probabilities[:, self.position].tolist(), sorted(Zone)
        return [
            Placed(person, by_number[zones[row]], probabilities[row], words[reasons[row]])
            for row, person in self.room.people.items()
            if assessed[row]
        ]

    @cached_property
    def bands(self) -> list[Band]:
        """Gaps first."""
        zones = np.array([each.zone for each in self.students], np.uint8)
        chances = np.array([each.probability for each in self.students], np.float32)
        notes = {
            each.person.id: f"{percent}%{', uncertain' * doubtful}"
            for each, percent, doubtful in zip(
                self.students,
                percents(chances).tolist(),
                uncertain(zones, chances).tolist(),
                strict=True,
            )
            if each.zone != Zone.NONE
        }
        found: dict[Zone, dict[str, list[Person]]] = {zone: {} for zone in reversed(READING_ORDER)}
        for each in self.students:
            found[each.zone].setdefault(each.reason, []).append(each.person)
        bands = []
        for zone, reasons in found.items():
            if count := sum(map(len, reasons.values())):
                listed = [
                    (reason, len(people), self.room.names(people, self.skill, notes))
                    for reason, people in sorted(reasons.items(), key=lambda each: -len(each[1]))
                ]
                bands.append(Band(LABELS[zone], count, share(count, len(self.students)), listed))
        return bands

    @cached_property
    def questions(self) -> list[Asked]:
        """Those that test the skill itself. A tagged answer counts by its tags."""
        evidence = self.room.assessment.evidence
        pieces = pieces_of(evidence, self.room.graph)
        on_skill = np.array([self.position in skills for skills in pieces.skills], bool)
        asked, ids = [], self.room.result.question_ids
        for at, question in enumerate(evidence.questions):
            if self.skill in question.skills:
                rows = on_skill & (pieces.question == at)
                passes, failures = pieces.passed[rows].sum(axis=0), pieces.failed[rows].sum(axis=0)
                passed = int((passes > failures).sum())
                failed = int((passes + failures > 0).sum()) - passed
                others = [skill for skill in question.skills if skill != self.skill]
                exam = evidence.exams[question.exam]
                asked.append(Asked(exam, question.name, ids[at], others, passed, failed))
        return asked

    def worded_questions(self) -> list[tuple[Asked, str]]:
        stored = Question.objects.filter(pk__in=[each.id for each in self.questions])
        texts = {pk: plain_text(text) for pk, text in stored.values_list("pk", "text")}
        return [(each, texts.get(each.id, "")) for each in self.questions]

    def _neighbours(self, positions: list[int]) -> list[Neighbour]:
        skills, counts = self.room.graph.skills, self.room.result.overview.skill_counts
        return [
            Neighbour(skills[n], self.room.skill_url(skills[n]), bar(counts[n], READING_ORDER))
            for n in positions
        ]
