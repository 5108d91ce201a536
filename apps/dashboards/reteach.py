"""What to teach again, and the groups of students who share a gap."""

from functools import cached_property
from typing import NamedTuple

from django.utils.safestring import SafeString

from knowzones.engine.zones.reteaching import Count, Topic
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Skill

from .classroom import Classroom
from .figures import share
from .ordering import Person

FIRST_TOPICS, MOST_TOPICS = 3, 15
FIRST_NAMES = 4


class Related(NamedTuple):
    skill: Skill
    students: int
    url: str


class Lesson:
    """One entry of the reteach list."""

    def __init__(self, room: Classroom, topic: Topic) -> None:
        self.room, self.topic, self.skill = room, topic, topic.skill
        self.level_name, self.url = LEVEL_NAMES[self.skill.level], room.skill_url(self.skill)
        self.chapter = room.chapters.get(self.skill.concept, "")
        self.count = len(topic.students)
        self.share = share(self.count, room.assessed)
        self.suspected = self.count - topic.verified
        self.unnamed = max(0, self.count - FIRST_NAMES)

    @cached_property
    def people(self) -> list[Person]:
        return self.room.people_at(self.topic.students)

    @cached_property
    def held_back(self) -> list[Related]:
        return self._related(self.room.result.reteaching.held_back(self.topic))

    @cached_property
    def suspects(self) -> list[Related]:
        return self._related(self.room.result.reteaching.suspects(self.topic))

    def first_names(self) -> SafeString:
        return self.room.names(self.people[:FIRST_NAMES], self.skill)

    def names(self) -> SafeString:
        return self.room.names(self.people, self.skill)

    def _related(self, counts: list[Count]) -> list[Related]:
        return [Related(*count, self.room.skill_url(count.skill)) for count in counts]


class Group(NamedTuple):
    skill: Skill
    url: str
    people: list[Person]
    names: SafeString


def lessons_of(room: Classroom, most: int | None = None) -> list[Lesson]:
    return [Lesson(room, topic) for topic in room.result.reteaching.topics[:most]]


def groups_of(room: Classroom) -> list[Group]:
    groups = []
    for skill, rows in room.result.reteaching.groups:
        people = room.people_at(rows)
        groups.append(Group(skill, room.skill_url(skill), people, room.names(people, skill)))
    return groups
