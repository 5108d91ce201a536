"""A course small enough to work out by hand.

    Arrays -> Swapping -> Selection sort -> Heap sort

Q1 tests Swapping and Q2 Selection sort. Ada passes both, Ben fails both, Cy was absent, and Di
passes Q2 alone.
"""

from datetime import date

from knowzones.apps.exams import api as exams
from knowzones.apps.graphs import api as graphs
from knowzones.apps.responses.api import Mark, store_marks
from knowzones.engine.zones.vocabulary import Link, Skill

LINKS = [
    Link("Arrays", "Swapping"),
    Link("Swapping", "Selection sort"),
    Link("Selection sort", "Heap sort"),
]
TESTED = {"Q1": "Swapping", "Q2": "Selection sort"}
MARKS = {"Ada": (5, 4), "Ben": (0, 1), "Cy": (), "Di": (0, 5)}


class SmallCourse:
    def __init__(self, course, *, links=LINKS, tested=TESTED, marks=MARKS):
        self.course = course
        exam = course.exams.create(name="Midterm", date=date(2026, 3, 1))
        self.questions = {name: exam.questions.create(name=name, maximum=5) for name in TESTED}
        self.students = {
            name: course.students.create(code=f"{number:03}", name=name)
            for number, name in enumerate(marks, 1)
        }
        if tested:
            exams.set_skills(course, {self.questions[q]: [Skill(tested[q])] for q in tested})
        if links:
            graphs.add_links(course, links)
        for name, points in marks.items():
            self.mark(name, **dict(zip(TESTED, points, strict=False)))

    def mark(self, name, **points):
        student = self.students[name].pk
        marks = {(student, self.questions[q].pk): Mark(points[q]) for q in points}
        store_marks(self.course, marks)
        self.course.refresh_from_db()
