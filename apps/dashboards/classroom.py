"""A result together with the roster and syllabus that give its rows and columns their names."""

from collections.abc import Iterable
from functools import cached_property
from html import escape

import numpy as np
from django.urls import reverse
from django.utils.safestring import SafeString
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import Skill

from ..courses.api import Course
from ..graphs.api import chapters_of
from ..inference.api import Result
from .figures import address_of
from .ordering import Person, roster_of, teaching_order


class Classroom:
    def __init__(self, course: Course, result: Result) -> None:
        self.course, self.result = course, result
        self.assessment, self.graph = result.assessment, result.assessment.graph
        self.assessed = int(result.assessed.sum())
        self.unassessed = len(result.assessed) - self.assessed

    @cached_property
    def roster(self) -> list[Person]:
        return roster_of(self.course)

    @cached_property
    def people(self) -> dict[int, Person]:
        """By row, in the roster's order."""
        rows = self.result.rows
        return {rows[person.id]: person for person in self.roster if person.id in rows}

    @cached_property
    def chapters(self) -> dict[str, str]:
        return chapters_of(self.course)

    @cached_property
    def taught(self) -> list[int]:
        return teaching_order(self.graph.skills, self.chapters)

    def people_at(self, rows: NDArray[np.intp]) -> list[Person]:
        wanted = set(rows.tolist())
        return [person for row, person in self.people.items() if row in wanted]

    def skill_url(self, skill: Skill) -> str:
        return f"{self._url}skill/{address_of(skill)}"

    def names(
        self, people: Iterable[Person], skill: Skill, notes: dict[int, str] | None = None
    ) -> SafeString:
        """Links to the students, each with the skill open. Thousands are too slow in a template."""
        query, notes = escape(address_of(skill)), notes or {}
        items = (
            f'<li><a href="{self._url}{person.id}/{query}">{escape(person.listed)}</a>'
            + (f" <small>{escape(notes[person.id])}</small>" if person.id in notes else "")
            + "</li>"
            for person in people
        )
        return SafeString(f'<ul class="names">{"".join(items)}</ul>')

    @cached_property
    def _url(self) -> str:
        return reverse("dashboards:class", args=[self.course.pk])


def classroom_of(course: Course, result: Result | None) -> Classroom | None:
    """Nothing until some student has evidence."""
    return Classroom(course, result) if result and result.assessed.any() else None
