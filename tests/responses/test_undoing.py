import pytest

from knowzones import InputError
from knowzones.apps.exams.api import Question, edit_skills
from knowzones.apps.responses import api
from knowzones.engine.zones.vocabulary import Skill

ALL = ("marks.csv", "map.csv", "links.csv", "tags.csv")
CORRECTIONS = {
    "marks": "student,Q1,Q2\nPoints possible,9,4\n0429,8,\n0430,2,1\n0431,0,0\n",
    "map": "question,concept,max\nQ1,Arrays,7\nQ2,Heaps,4\n",
    "links": "prerequisite,concept\nArrays,Sorting\nSwapping,Sorting\n",
    "tags": "student,question,concept,shown\n0430,Q1,Loops,yes\n0429,Q2,Sorting,no\n",
}


@pytest.fixture
def undo(course):
    return lambda name: api.undo_import(course, course.imports.filter(name=name).last().pk)


def test_an_undone_file_is_not_kept(course, load, undo):
    load(quiz="student,Q1\n0429,1\n")
    assert b"0429" in bytes(course.imports.get().data)
    undo("quiz.csv")
    assert bytes(course.imports.get().data) == b""


@pytest.mark.parametrize("kind", CORRECTIONS)
def test_undo_restores_what_was_replaced(course, load, seen, undo, kind):
    load(*ALL)
    before = seen()
    load(later=CORRECTIONS[kind], exam=course.exams.get())
    assert seen() != before
    with pytest.raises(InputError, match=r"cannot be undone\. later\.csv was imported later"):
        undo(f"{kind}.csv")
    undo("later.csv")
    undo("later.csv")
    assert seen() == before


@pytest.mark.parametrize("order", [ALL[::-1], ("marks.csv", "tags.csv", "map.csv", "links.csv")])
def test_undoing_everything_leaves_an_empty_course(course, load, undo, order):
    load(*ALL)
    for name in order:
        undo(name)
    left = (course.students, course.exams, course.concepts, course.links, api.Answer.objects)
    assert [rows.count() for rows in left] == [0] * 5


def test_undoing_marks_keeps_work_done_by_hand(course, load, seen, undo, tag_by_hand):
    load("marks.csv", "map.csv")
    tag_by_hand("0430", "Q1", "Loops", True)
    answer = api.Answer.objects.get(points=5)
    api.store_marks(course, {(answer.student_id, answer.question_id): api.Mark(4)})
    undo("marks.csv")
    assert seen()["points"] == {("0429", "Q1"): 4}
    assert seen()["tags"] == [("0430", "Loops", True)]


def test_one_section_is_undone_without_the_other(course, load, seen, undo):
    load("marks.csv", "map.csv")
    load(evening="student,Q1,Q2\nz,1,2\n", exam=course.exams.get())
    undo("marks.csv")
    assert seen()["students"] == ["z"]
    assert seen()["points"] == {("z", "Q1"): 1, ("z", "Q2"): 2}


def test_undoing_tags_keeps_a_graders_correction(course, load, seen, undo, tag_by_hand):
    load(*ALL)
    load(later="student,question,concept,shown\n0430,Q1,Loops,yes\n")
    tag_by_hand("0430", "Q1", "Arrays", False)
    undo("later.csv")
    assert seen()["tags"] == [("0430", "Arrays", False)]


def test_a_map_that_later_work_rests_on_is_not_undone(load, seen, undo, tag_by_hand):
    load("marks.csv", "map.csv")
    tag_by_hand("0430", "Q1", "Loops", True)
    with pytest.raises(InputError, match="Answers to Q1 have since been tagged with Loops"):
        undo("map.csv")
    edit_skills(Question.objects.get(name="Q1"), add=[Skill("Swapping")])
    before = seen()
    with pytest.raises(InputError, match="skills of Q1 have been edited since"):
        undo("map.csv")
    assert seen() == before


def test_undo_never_leaves_a_mark_above_its_maximum(course, load, undo):
    load("marks.csv", "map.csv")
    load(higher="question,concept,max\nQ1,Arrays,9\nQ2,Sorting,4\n")
    answer = api.Answer.objects.get(points=5)
    api.store_marks(course, {(answer.student_id, answer.question_id): api.Mark(8)})
    with pytest.raises(InputError, match=r"cannot be undone.* 8 on Q1 is above the maximum of 5"):
        undo("higher.csv")


def test_undo_after_the_exam_was_deleted(course, load, undo):
    load(*ALL)
    course.exams.all().delete()
    assert [undo(name).state for name in ALL] == ["undone"] * 4
