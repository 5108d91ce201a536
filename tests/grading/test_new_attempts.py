"""Marks and tags given here belong to the text that they were given for."""

import pytest

from knowzones.apps.grading import api
from knowzones.apps.responses.api import Answer, Mark, import_files, store_marks, undo_import
from knowzones.errors import InputError
from tests.grading.test_dealing import keyed, texts

HEADER = (
    "Username,Question ID 1,Question 1,Answer 1,Possible Points 1,Auto Score 1,Manual Score 1\n"
)


@pytest.fixture
def attempt(course, question, instructor):
    """Imports an export with each "text,mark", by students S000 onward."""

    def upload(*answers):
        rows = (
            f"S{n:03},Question ID 1,Sort the list.,{text},6,{mark},\n"
            for n, (text, mark) in enumerate(answer.rsplit(",", 1) for answer in answers)
        )
        files = {"quiz.csv": (HEADER + "".join(rows)).encode()}
        return import_files(course, instructor, files, question.exam)[0].pk

    return upload


def answers():
    return list(Answer.objects.order_by("student"))


def stored():
    return [(answer.text, answer.points) for answer in answers()]


def test_marks_from_the_key_go_with_the_upload_of_their_answers(
    course, question, attempt, instructor
):
    first = attempt("A,", "B,")
    keyed(question, "choice", ["B"], "x", "y")
    assert api.mark_from_key(question, instructor) == 2
    second = attempt("B,", "B,")
    assert api.mark_from_key(question, instructor) == 1
    assert stored() == [("B", 6), ("B", 6)]
    undo_import(course, second)
    assert stored() == [("A", 0), ("B", 6)]
    undo_import(course, first)
    assert (stored(), course.students.count()) == ([], 0)


def test_a_mark_from_the_key_outlasts_the_same_export(question, attempt, instructor):
    attempt("A,", "B,6")
    keyed(question, "choice", ["B"], "x", "y")
    api.mark_from_key(question, instructor)
    attempt("A,", "B,6")
    assert stored() == [("A", 0), ("B", 6)]


@pytest.mark.parametrize(
    ("new", "after", "due"),
    [("new,", ("new", None), ["new"]), ("new,3", ("new", 3), ["new"]), (",0", ("", 0), [])],
)
def test_a_new_text_goes_back_to_the_graders_until_undone(
    course, attempt, tag, deal, counted, grader, new, after, due
):
    attempt("old,", "same,")
    tag(grader, answers(), "111", by_share=True)
    second = attempt(new, "same,")
    assert (stored(), counted()) == ([after, ("same", 6)], {"S001": "111"})
    assert [text for text, _ in texts(deal(grader))] == due
    history = api.history_of(answers()[0], grader.memberships.get())
    assert [(v.what, v.current) for v in history[:2]] == [("Graded", False), ("New text", False)]
    assert history[1].comment == "It was: old"
    undo_import(course, second)
    assert (stored(), counted()) == ([("old", 6), ("same", 6)], {"S000": "111", "S001": "111"})


@pytest.mark.parametrize("by_share", [False, True])
def test_tags_on_an_undone_text_stay_only_in_the_history(
    course, attempt, tag, counted, grader, by_share
):
    attempt("old,2")
    tag(grader, answers(), "100")
    second = attempt("new,4")
    tag(grader, answers(), "011", by_share=by_share)
    undo_import(course, second)
    assert (stored(), counted()) == ([("old", 2)], {"S000": "100"})
    assert answers()[0].judgements.count() == 2


def test_other_line_endings_are_no_new_text(attempt, tag, counted, grader):
    attempt('"a\nb",')
    tag(grader, answers(), "101", by_share=True)
    attempt('"a \r\nb",')
    assert (counted(), answers()[0].points) == ({"S000": "101"}, 4)


def test_an_opinion_of_the_old_text_is_no_difference(question, attempt, tag, graders):
    attempt("old,2")
    tag(graders[0], answers(), "100")
    tag(graders[1], answers(), "100", kind=api.Grade.Kind.SECOND)
    attempt("new,4")
    tag(graders[0], answers(), "011")
    assert api.differences_in(question) == []


def test_a_mark_typed_for_an_undone_text_stays_in_the_history(course, attempt, instructor):
    attempt("old,2")
    second = attempt("new,")
    [answer] = answers()
    store_marks(course, {(answer.student_id, answer.question_id): Mark(5)}, instructor)
    undo_import(course, second)
    assert stored() == [("old", 2)]
    history = api.history_of(answers()[0], instructor.memberships.get())
    assert [version.comment for version in history[-2:]] == ["It was: new", "It was 5."]


def test_an_opinion_of_an_undone_text_is_no_difference(course, question, attempt, tag, graders):
    attempt("old,2")
    tag(graders[0], answers(), "100")
    second = attempt("new,4")
    tag(graders[0], answers(), "011")
    tag(graders[1], answers(), "011", kind=api.Grade.Kind.SECOND)
    undo_import(course, second)
    assert api.differences_in(question) == []


def test_tags_that_a_file_replaced_are_not_lost_between_two_undos(
    course, question, attempt, counted, instructor
):
    def tags(shown):
        table = f"student,question,concept,shown\nS000,Q1,Arrays,{shown}\n"
        return import_files(course, instructor, {"tags.csv": table.encode()}, question.exam)[0].pk

    attempt("old,2")
    tags(1)
    corrected = tags(0)
    second = attempt("new,4")
    with pytest.raises(InputError, match=r"quiz\.csv was imported later"):
        undo_import(course, corrected)
    undo_import(course, second)
    undo_import(course, corrected)
    assert counted() == {"S000": "1"}
