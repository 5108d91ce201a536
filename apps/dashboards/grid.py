"""One page of the class grid: which students and skills, in what order, and their cells."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from django.core.paginator import Paginator
from django.utils.html import escape
from django.utils.safestring import SafeString
from numpy.typing import NDArray

from knowzones.engine.zones.claims import uncertain
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Skill, Zone, name_key

from .classroom import Classroom
from .figures import LABELS, Label, address_of, bar, percents, share
from .lenses import LENSES, Lens
from .ordering import Person

STUDENTS_AT_ONCE = 50
SKILLS_AT_ONCE = 80


@dataclass(frozen=True)
class Choices:
    """What the address asks for. Anything unknown in it gives the default."""

    lens: Lens
    student: str
    concept: str
    sort: str
    skill_sort: str
    probabilities: bool
    page: str
    skill_page: str

    @classmethod
    def of(cls, query: Mapping[str, object]) -> Choices:
        def text(name: str) -> str:
            return str(query.get(name, ""))

        return cls(
            lens=LENSES.get(text("view"), LENSES["all"]),
            student=text("student"),
            concept=text("concept"),
            sort=text("sort"),
            skill_sort=text("skill_sort"),
            probabilities=bool(text("probabilities")),
            page=text("page"),
            skill_page=text("skill_page"),
        )


class Total(NamedTuple):
    label: Label
    share: str


class Column(NamedTuple):
    skill: Skill
    heading: SafeString
    level_name: str
    address: str
    known: str
    not_known: str


class Row(NamedTuple):
    person: Person
    assessed: bool
    known: int
    not_known: int
    bar: SafeString
    cells: SafeString


class Grid:
    def __init__(self, room: Classroom, roster: list[Person], choices: Choices) -> None:
        self.room, self.result, self.choices, self.lens = room, room.result, choices, choices.lens
        self.overview, self.chapter_of = room.result.overview, room.chapters
        self.skills = room.graph.skills
        self.in_view = self.overview.skill_counts[:, self.lens.zones].sum(axis=1) > 0
        self.student_page = Paginator(self._people(roster), STUDENTS_AT_ONCE).get_page(choices.page)
        self.skill_page = Paginator(self._positions(), SKILLS_AT_ONCE).get_page(choices.skill_page)

    def totals(self) -> list[Total]:
        """Each zone's share of the assessed students' skills, whatever the page or the search."""
        totals = self.overview.student_counts[self.result.assessed].sum(axis=0)
        zones = [zone for zone in self.lens.zones if totals[zone] or self.lens.code]
        return [Total(LABELS[zone], share(totals[zone], totals.sum())) for zone in zones]

    def empty(self) -> bool:
        return not self.in_view.any()

    @cached_property
    def columns(self) -> list[Column]:
        known, not_known = self._sides(self.overview.skill_counts)
        # Where nobody is on either side, "0% known" would read as a finding.
        whole = [self.room.assessed * any(sides) for sides in zip(known, not_known, strict=True)]
        return [
            Column(
                self.skills[n],
                # Names from files are often joined by underscores, where a browser will not wrap.
                SafeString(escape(self.skills[n].concept).replace("_", "_<wbr>")),
                LEVEL_NAMES[self.skills[n].level],
                address_of(self.skills[n]),
                share(known[n], whole[n]),
                share(not_known[n], whole[n]),
            )
            for n in self.skill_page
        ]

    @cached_property
    def chapters(self) -> list[tuple[str, int]]:
        """Each chapter with the number of columns under it, while they are in teaching order."""
        if not self.chapter_of or self.choices.skill_sort in ("known", "gaps"):
            return []
        titles = (self.chapter_of.get(column.skill.concept, "") for column in self.columns)
        return [(title, len(list(columns))) for title, columns in groupby(titles)]

    def rows(self) -> Iterator[Row]:
        rows = [self.result.rows[person.id] for person in self.student_page]
        window = np.ix_(rows, list(self.skill_page))
        zones = self.result.assessment.zones[window]
        probabilities = self.result.assessment.probabilities[window]
        doubtful = uncertain(zones, probabilities)
        figures = percents(probabilities) * self.choices.probabilities
        shown = np.isin(zones, self.lens.zones)
        known, not_known = self._sides(self.overview.student_counts[rows])
        for n, (person, row) in enumerate(zip(self.student_page, rows, strict=True)):
            cells = map(
                _cell,
                *(each[n].tolist() for each in (zones, shown, doubtful, figures)),
                strict=True,
            )
            yield Row(
                person,
                bool(self.result.assessed[row]),
                known[n],
                not_known[n],
                bar(self.overview.student_counts[row], self.lens.zones),
                SafeString("".join(cells)),
            )

    def _people(self, roster: list[Person]) -> list[Person]:
        rows = self.result.rows
        people = [person for person in roster if person.id in rows]
        if amounts := self._amounts(self.overview.student_counts, self.choices.sort):
            assessed = self.result.assessed.tolist()
            people.sort(key=lambda p: (not assessed[rows[p.id]], -amounts[rows[p.id]]))
        return people

    def _positions(self) -> list[int]:
        sought = name_key(self.choices.concept)
        positions = [
            n
            for n in self.room.taught
            if self.in_view[n]
            and sought
            in name_key(f"{self.skills[n]} {self.chapter_of.get(self.skills[n].concept, '')}")
        ]
        if amounts := self._amounts(self.overview.skill_counts, self.choices.skill_sort):
            positions.sort(key=lambda n: -amounts[n])
        return positions

    def _sides(self, counts: NDArray[np.int64]) -> tuple[list[int], list[int]]:
        known, not_known = self.lens.known.zones, self.lens.not_known.zones
        return counts[:, known].sum(axis=1).tolist(), counts[:, not_known].sum(axis=1).tolist()

    def _amounts(self, counts: NDArray[np.int64], sort: str) -> list[int] | None:
        return dict(zip(("known", "gaps"), self._sides(counts), strict=True)).get(sort)


# A page has up to 4,000 cells and few of them differ, so each kind is written once.
@cache
def _cell(zone: int, shown: bool, doubtful: bool, percent: int) -> str:
    label = LABELS[Zone(zone)]
    if not shown:
        return f'<td><i role="img" aria-label="{label.words}"></i></td>'
    figure = percent if zone != Zone.NONE else 0  # With no evidence it is only the prior.
    words = label.words + (f", {figure}%" if figure else "") + (", uncertain" if doubtful else "")
    css = f"{label.css} glyph" + (" uncertain" if doubtful else "")
    named = f'role="img" aria-label="{words}" data-words="{label.words}"'
    return f'<td><i class="{css}" {named}>{figure or ""}</i></td>'
