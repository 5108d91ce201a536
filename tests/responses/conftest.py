import numpy as np
import pytest

from knowzones.apps.responses import api
from knowzones.formats import Source


@pytest.fixture
def files():
    return {
        "marks.csv": "student,Q1,Q2\n0429,5,0\n0430,2,\n",
        "map.csv": "question,concept,max\nQ1,Arrays,5\nQ1,Loops,5\nQ2,Sorting,4\n",
        "links.csv": "prerequisite,concept\nArrays,Sorting\nIndexing,Arrays\n",
        "tags.csv": "student,question,concept,shown\n0430,Q1,Arrays,yes\n0430,Q1,Loops,no\n",
    }


@pytest.fixture
def load(course, instructor, files):
    """Imports the standard files by name, and others given as `stem=text`."""

    def load(*names, exam=None, **texts):
        given = {name: files[name] for name in names} | {f"{k}.csv": v for k, v in texts.items()}
        data = {name: text.encode() for name, text in given.items()}
        return api.import_files(course, instructor, data, exam)

    return load


@pytest.fixture
def stage(course, instructor):
    """Leaves files, given as `stem=text`, waiting in a batch."""

    def stage(**texts):
        sources = [Source(f"{stem}.csv", text.encode()) for stem, text in texts.items()]
        return api.receive(course, instructor, sources)

    return stage


@pytest.fixture
def seen(course):
    """The course's evidence in plain values."""

    def seen():
        evidence = api.evidence_of(course).evidence
        students, questions = evidence.students, evidence.questions
        return {
            "students": list(students),
            "questions": {q.name: (q.maximum, [s.concept for s in q.skills]) for q in questions},
            "points": {
                (students[s], questions[q].name): evidence.points[s, q]
                for s, q in np.argwhere(~np.isnan(evidence.points))
            },
            "tags": sorted(
                (students[s], questions[q].skills[k].concept, shown)
                for s, q, k, shown in evidence.tags.tolist()
            ),
            "links": [link[:2] for link in evidence.links],
        }

    return seen


@pytest.fixture
def tag_by_hand(course, grader):
    def tag(code, question, concept, shown):
        cell = (
            course.students.get(code=code).pk,
            course.exams.get().questions.get(name=question).pk,
        )
        api.store_tags(course, {cell: {(course.concepts.get(name=concept).pk, 2): shown}}, grader)

    return tag
