"""The order in which dashboards list students and skills."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from knowzones.engine.zones.vocabulary import Skill

from ..courses.api import Course, search_students

_DIGITS = re.compile(r"\d+")


class Person(NamedTuple):
    id: int
    code: str
    name: str
    section: str
    has_namesake: bool = False

    @property
    def label(self) -> str:
        return self.name or self.code

    @property
    def listed(self) -> str:
        """The label among others, where it must say which student is meant."""
        return f"{self.name} ({self.code})" if self.has_namesake else self.label


def roster_of(course: Course, sought: str = "") -> list[Person]:
    rows = search_students(course, sought).order_by().values_list("id", "code", "name", "section")
    bearers = Counter(name.casefold() for _, _, name, _ in rows if name)
    people = (Person(*row, has_namesake=bearers[row[2].casefold()] > 1) for row in rows)
    return sorted(people, key=lambda person: (naturally(person.label), person.code))


def teaching_order(skills: Sequence[Skill], chapters: Mapping[str, str]) -> list[int]:
    """Positions in `skills`: as the syllabus has them, then the rest as the exams do."""
    place = {concept: position for position, concept in enumerate(chapters)}
    return sorted(range(len(skills)), key=lambda n: place.get(skills[n].concept, len(place)))


def naturally(text: str) -> str:
    """A sort key that puts S9 before S10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), text.casefold())
