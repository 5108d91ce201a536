"""Each dashboard's table as it is downloaded: whole, with numbers as numbers."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from knowzones.engine.zones.claims import READING_ORDER
from knowzones.engine.zones.reteaching import Count, in_words
from knowzones.engine.zones.vocabulary import Skill, Zone
from knowzones.verbs.assess import DECIMALS

from ..inference.api import zones_table
from .breakdown import DIVISIONS, parts_of
from .classroom import Classroom
from .ordering import Person
from .reteach import Related, groups_of, lessons_of
from .sheet import reasons_of
from .skill import SkillReport

WHO = ("student", "name", "section")
SKILL = ("concept", "level")
ZONES = tuple(zone.name for zone in READING_ORDER)


def zones(room: Classroom) -> pd.DataFrame:
    return zones_table(room.result)


def grid(room: Classroom) -> pd.DataFrame:
    names = np.array([zone.name for zone in sorted(Zone)], object)
    cells = names[room.assessment.zones[np.ix_(list(room.people), room.taught)]]
    skills = pd.DataFrame(cells, columns=[str(room.graph.skills[n]) for n in room.taught])
    return pd.concat([_table(WHO, map(_who, room.people.values())), skills], axis=1)


def reteach(room: Classroom) -> pd.DataFrame:
    def listed(related: list[Related]) -> str:
        return in_words([Count(each.skill, each.students) for each in related], len(related))

    rows = (
        (
            *(rank, *each.skill, each.topic.weight, each.count, each.topic.verified),
            *(listed(each.held_back), listed(each.suspects)),
            "; ".join(person.code for person in each.people),
        )
        for rank, each in enumerate(lessons_of(room), 1)
    )
    figures = ("weight", "students", "verified")
    return _table(("rank", *SKILL, *figures, "holds_back", "check_first", "who"), rows)


def groups(room: Classroom) -> pd.DataFrame:
    rows = ((*group.skill, *_who(each)) for group in groups_of(room) for each in group.people)
    return _table((*SKILL, *WHO), rows)


def breakdown(room: Classroom, division: str) -> pd.DataFrame:
    rows = (
        (part.title, zone.name, cases, cases / part.counts.sum(), part.mean(zone), part.mean())
        for part in parts_of(room, division)
        for zone, cases in zip(READING_ORDER, part.counts[list(READING_ORDER)], strict=True)
    )
    return _table((division, "zone", "cases", "share", "zone_mean", "overall_mean"), rows)


def skills(room: Classroom) -> pd.DataFrame:
    counts = room.result.history[-1].counts[:, READING_ORDER]
    return _table((*SKILL, *ZONES), ((*room.graph.skills[n], *counts[n]) for n in room.taught))


def exams(room: Classroom) -> pd.DataFrame:
    rows = (
        (
            *(each.exam, each.students, *each.counts[:, READING_ORDER].sum(axis=0)),
            *(each.closed.sum(), each.opened.sum()),
        )
        for each in room.result.history
    )
    return _table(("exam", "students", *ZONES, "closed", "opened"), rows)


def change(room: Classroom) -> pd.DataFrame:
    rows = (
        (
            *(each.exam, *room.graph.skills[n], *each.counts[n, READING_ORDER]),
            *(each.closed[n], each.opened[n]),
        )
        for each in room.result.history
        for n in room.taught
    )
    return _table(("exam", *SKILL, *ZONES, "closed", "opened"), rows)


def skill_students(room: Classroom, skill: Skill) -> pd.DataFrame:
    rows = (
        (*_who(each.person), each.zone.name, each.probability, each.reason)
        for each in SkillReport(room, skill).students
    )
    return _table((*WHO, "zone", "probability", "basis"), rows)


def skill_questions(room: Classroom, skill: Skill) -> pd.DataFrame:
    rows = (
        (each.exam, each.question, "; ".join(map(str, each.others)), each.passed, each.failed)
        for each in SkillReport(room, skill).questions
    )
    return _table(("exam", "question", "also_tests", "passed", "failed"), rows)


def student(room: Classroom, row: int) -> pd.DataFrame:
    steps = {n: step for step, n in enumerate(room.result.study_order(row), 1)}
    zones, chances = room.assessment.zones[row], room.assessment.probabilities[row].tolist()
    reasons = reasons_of(room, row)
    rows = (
        (*room.graph.skills[n], Zone(zones[n]).name, chances[n], steps.get(n), reasons[n])
        for n in room.taught
    )
    table = _table((*SKILL, "zone", "probability", "study_order", "basis"), rows)
    return table.astype({"study_order": "Int64"})


def _by(division: str) -> Callable[[Classroom], pd.DataFrame]:
    return lambda room: breakdown(room, division)


CLASS_TABLES: Mapping[str, Callable[[Classroom], pd.DataFrame]] = {
    **{each.__name__: each for each in (zones, grid, reteach, groups, skills, exams, change)},
    **{f"by-{division}": _by(division) for division in DIVISIONS},
}
SKILL_TABLES = {"students": skill_students, "questions": skill_questions}


def _who(person: Person) -> tuple[str, str, str]:
    return person.code, person.name, person.section


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=list(columns)).round(DECIMALS)
