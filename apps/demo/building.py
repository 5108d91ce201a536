"""Storing the demo course, through the same calls that store a real one."""

from html import escape

import numpy as np
from django.db import transaction

from knowzones.engine.zones.vocabulary import Skill

from ..courses.api import Course, Person, Role, User, changing, courses_of, create_course, enrol
from ..exams.api import create_exam, questions_named, set_skills, update_questions
from ..graphs.api import add_links, find_concepts, place_concepts, relate_concepts
from ..responses.api import Mark, store_marks, store_tags
from .content import Item, Paper, read_content
from .simulation import SEED, STUDENTS, Script, simulate

SECTIONS = "ABC"


@transaction.atomic
def create_demo(instructor: User | None) -> Course:
    """A new copy of the demo. With no instructor, it waits for the first account."""
    content = read_content()
    course = create_course(instructor, content.name, content.term, simulated=True)
    with changing(course):
        place_concepts(course, content.syllabus)
        relate_concepts(course, content.ontology)
        add_links(course, content.links)
        students = enrol(course, [_person(number) for number in range(1, STUDENTS + 1)])
        sittings = simulate(content, np.random.default_rng(SEED))
        for paper, sitting in zip(content.papers, sittings, strict=True):
            _store_exam(course, paper, sitting.scripts, students)
    return course


def demo_for(user: User) -> Course:
    """The user's own copy of the demo, made if they have none."""
    return courses_of(user, Role.INSTRUCTOR).filter(simulated=True).first() or create_demo(user)


def ensure_demo() -> Course:
    """The demo of the first account, whether or not that account exists yet."""
    if first := User.objects.order_by("pk").first():
        return demo_for(first)
    return Course.objects.filter(simulated=True).first() or create_demo(None)


def _person(number: int) -> Person:
    section = SECTIONS[(number - 1) * len(SECTIONS) // STUDENTS]
    return Person({"id": f"SIM{number:03}"}, f"Sim Student {number:03}", f"Section {section}")


def _typed(student: int, item: Item, shown: dict[Skill, bool]) -> str:
    """An answer with a passage for each skill. Some students write the same as others."""
    passages = []
    for wording, skill in zip(item.wordings, item.skills, strict=False):
        choices = wording["shown" if shown[skill] else "missed"]
        student, choice = divmod(student, len(choices))
        passages.append(choices[choice])
    return "\n\n".join(passages)


def _store_exam(course: Course, paper: Paper, scripts: list[Script], students: list[int]) -> None:
    exam = create_exam(course, paper.name, paper.date)
    questions = questions_named(exam, (item.name for item in paper.items))
    set_skills(course, {questions[item.name]: item.skills for item in paper.items})
    update_questions(
        course,
        {
            questions[item.name]: {
                "text": escape(item.text),
                "maximum": item.maximum,
                "format": item.format,
                "purpose": item.purpose,
            }
            for item in paper.items
        },
    )
    concepts = find_concepts(course, paper.taught)
    marks, tags = {}, {}
    for student, item, points, shown in scripts:
        cell = students[student], questions[item.name].pk
        marks[cell] = Mark(points, _typed(student, item, shown))
        if item.tagged and 0 < points < item.maximum:
            tags[cell] = {(concepts[s.concept].pk, s.level): shown[s] for s in shown}
    store_marks(course, marks)
    store_tags(course, tags, grader_name="Simulated grader")
