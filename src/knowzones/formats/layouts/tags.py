"""Graders' verdicts on whether an answer showed a skill."""

from knowzones.engine.zones.vocabulary import Skill, name_key
from knowzones.formats.cells.yes_no import parse_yes_no
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.layout import Layout
from knowzones.formats.layouts.questions import read_questions
from knowzones.formats.layouts.skills import read_skills
from knowzones.formats.layouts.students import STUDENT_ROLES, leave_out_summaries, read_students
from knowzones.formats.reading import Reading, TagEntry


def read_tags(fields: Fields) -> Reading:
    leave_out_summaries(fields)
    students, student_of = read_students(fields)
    questions, question_of = read_questions(fields)
    rows = zip(
        student_of.tolist(),
        question_of.tolist(),
        read_skills(fields),
        fields.parse("shown", parse_yes_no),
        fields.parse("grader", str),
        fields.table.rows.tolist(),
        strict=True,
    )
    tags: dict[tuple[int, int, Skill, str], TagEntry] = {}
    for index, tag in enumerate(map(TagEntry._make, rows)):
        if tag.shown is None:
            continue
        earlier = tags.setdefault((tag.student, tag.question, tag.skill, name_key(tag.grader)), tag)
        if earlier.shown != tag.shown:
            cause = f"row {earlier.row} says the opposite of the same student, question and skill"
            raise fields.error(f"{cause}. If two graders differ, name them", index, "shown")
    if not tags:
        raise fields.table.header_error("no row says whether the skill was shown")
    return Reading(
        fields.table.file, students=students, questions=questions, tags=tuple(tags.values())
    )


TAGS = Layout(
    "tags",
    "tags",
    "Graders' tags",
    required=("student", "question", "concept", "shown"),
    optional=(*STUDENT_ROLES, "level", "grader", "exam"),
    read=read_tags,
)
