"""Ticks on a rubric as tags. The user says once what each item means, and for which skills."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import Skill, name_key
from knowzones.errors import InputError
from knowzones.formats.cells.levels import parse_level
from knowzones.formats.fields import Fields, parse_name
from knowzones.formats.reading import IGNORE, Decision, MapEntry, Reading, RubricItem, TagEntry
from knowzones.formats.table import quoted

MEANINGS = {IGNORE: "Nothing", "shown": "Shown", "not-shown": "Not shown"}
UNTICKED = {
    "nothing": "Nothing about that skill",
    "opposite": "The opposite of a tick, where all of the skill's items mean the same",
}
ITEM, SKILL = "item:", "skill:"
RUBRIC_KEYS = ITEM, SKILL, "unticked"


def with_rubric(
    fields: Fields, reading: Reading, ticks: NDArray[np.bool_], values: Sequence[float | None]
) -> Reading:
    """`reading` has one question, and `ticks` a row for each of the table's."""
    (question,), table = reading.questions, fields.table
    suggested = "; ".join(question.suggested_concepts)
    items, meanings = [], defaultdict[Skill, dict[int, bool]](dict)
    spellings: dict[str, str] = {}
    for column, at in enumerate(fields.positions("rubric")):
        key, text = f"{question.name}:{column + 1}", " ".join(table.header[at].split())
        about = f"{quoted(text)} in {question.name}"
        meaning = Decision(ITEM + key, f"What does a tick on {about} mean?", MEANINGS, IGNORE)
        skills = Decision(
            SKILL + key, f"Which skill is {about} about?", answer=suggested, text=True
        )
        meaning, skills = (each.answered(fields.options.answers) for each in (meaning, skills))
        count = int(ticks[:, column].sum())
        items.append(RubricItem(question.name, text, values[column], count, meaning, skills))
        if fields.ask(meaning) != IGNORE:
            for skill in _skills(fields.ask(skills), about, table.file):
                concept = spellings.setdefault(name_key(skill.concept), skill.concept)
                meanings[Skill(concept, skill.level)][column] = meaning.answer == "shown"

    answers = fields.options.answers
    if items and not any(k.startswith(ITEM) and v != IGNORE for k, v in answers.items()):
        prompt = "Say what the rubric's items mean, and their ticks become tags."
        remedy = "Each item can say that a skill was shown, or that it was not."
        fields.ask(Decision("rubric", prompt, {IGNORE: "Import the marks only"}, remedy=remedy))
    elif meanings:
        prompt = "What does a graded answer show, if none of a skill's items is ticked?"
        fields.ask(Decision("unticked", prompt, UNTICKED, answer="nothing"))

    tags, graders = [], fields.cells("grader")
    for student, index in graded_rows(fields, reading):
        row = int(table.rows[index])
        for skill, columns in meanings.items():
            verdicts = {shown for column, shown in columns.items() if ticks[index, column]}
            if not verdicts and answers.get("unticked") == "opposite":
                verdicts = {not shown for shown in columns.values()}
                verdicts = verdicts if len(verdicts) == 1 else set()
            if verdicts:  # A fault outweighs a merit.
                tags.append(TagEntry(student, 0, skill, all(verdicts), graders[index], row))
    mapped = tuple(MapEntry(0, skill, table.header_row) for skill in meanings)
    return replace(reading, rubric=tuple(items), map=mapped, tags=tuple(tags))


def graded_rows(fields: Fields, reading: Reading) -> list[tuple[int, int]]:
    """Each student who has a mark, and the index in the table of the row that gave it."""
    if not (marks := reading.marks):
        return []
    indexes = np.searchsorted(fields.table.rows, marks.row)
    return list(zip(marks.student.tolist(), indexes.tolist(), strict=True))


def _skills(reply: str, about: str, file: str) -> list[Skill]:
    """From words such as "Arrays; Merge sort @3"."""
    skills = []
    for part in filter(str.strip, reply.split(";")):
        concept, _, level = (word.strip() for word in part.partition("@"))
        try:
            skills.append(Skill(parse_name(concept, "concept"), parse_level(level)))
        except ValueError as error:
            raise InputError(f"the skill {quoted(part)} for {about} {error}", file=file) from error
    return skills
