"""Exports and question files as they arrive during a term, one after another."""

import pytest
from django.urls import reverse

from knowzones.apps.responses import api
from knowzones.formats import Source

HEADER = (
    "name,id,sis_id,section,submitted,attempt,"
    "71: Balance it.,2.0,72: Calculate the percent yield and explain.,5.0,"
    "n correct,n incorrect,score\n"
)


def export(*students, attempt=1):
    """A Canvas report, from each student's two answers and marks."""
    return HEADER + "".join(
        f"Pupil {n},{n},00{n},A,2026-10-05 15:00:00 UTC,{attempt},{cells},0,0,0\n"
        for n, cells in enumerate(students, 1)
    )


@pytest.fixture
def upload(course, instructor):
    def upload(text, name="quiz.csv"):
        batch = api.receive(course, instructor, [Source(name, text.encode())])
        replies = {"answer:range": "clip"}
        if exam := course.exams.first():
            replies["choice:exam"] = f"exam-{exam.pk}"
        api.revise(api.waiting(course, batch).get(), replies)
        return api.apply_batch(course, batch)[0]

    return upload


def stored():
    answers = api.Answer.objects.order_by("student", "question")
    return list(answers.values_list("text", "points"))


def totals(course):
    return api.points_of(course.exams.get()).totals.tolist()


def cell(course, code, question):
    return course.students.get(code=code).pk, course.exams.get().questions.get(name=question).pk


@pytest.mark.parametrize(
    "name",
    [
        "Midterm 1 Quiz Student Analysis Report.csv",
        "Midterm 1 Student Analysis Report (2).csv",
        "Midterm_1_scores.csv",
        "Midterm 1 (Responses).csv",
    ],
)
def test_an_exam_is_named_as_the_gradebook_knows_it(course, upload, name):
    upload(export("a,2,b,3"), name)
    assert course.exams.get().name == "Midterm 1"


def test_a_second_attempt_inherits_no_mark_from_the_first(course, upload):
    upload(export("a,2,b,3", "c,1,d,4"))
    before = stored()
    second = upload(export("a,1,new,", attempt=2))
    assert stored() == [("a", 1), ("new", None), ("c", 1), ("d", 4)]
    api.undo_import(course, second.pk)
    assert stored() == before


def test_marks_given_by_hand_outlast_an_export_that_lacks_them(course, upload):
    upload(export("a,2,,"))
    api.store_marks(course, {cell(course, "001", "Q2"): api.Mark(4)})
    for _ in range(2):
        upload(export("a,2,essay,"))
        assert stored() == [("a", 2), ("essay", 4)]


def test_totals_keep_a_bonus_and_a_penalty_while_the_mark_stands(course, upload):
    upload(export("a,2,b,6.5", "c,-1,d,4"))
    assert [points for _, points in stored()] == [2, 5, 0, 4]
    assert totals(course) == [8.5, 3]
    corrected = upload(export("a,2,b,5"))
    assert totals(course) == [7, 3]
    api.undo_import(course, corrected.pk)
    api.store_marks(course, {cell(course, "002", "Q1"): api.Mark(1)})
    assert totals(course) == [8.5, 5]


def test_a_question_with_a_formula_finds_its_marks(course, upload):
    upload(export("a,2,b,3"))
    paper = "1. Balance it.\n\n2. Calculate the percent yield and explain. $y=\\frac{a}{t}$ "
    upload(paper + "Show your working. (5 points)\n", "quiz.md")
    assert totals(course) == [5]


def test_a_question_that_would_leave_everyone_without_a_total_is_pointed_out(
    course, instructor, upload
):
    upload(export("a,2,b,3"))
    paper = Source("quiz.md", b"1. Balance it.\n\n2. How much was made?\n")
    [run] = api.preview_batch(course, api.receive(course, instructor, [paper])).runs
    assert any("nothing is paired with Q2" in warning for warning in run.warnings)


def test_the_preview_takes_a_reply_for_every_question_of_a_large_bank(
    course, instructor, client_of, stage
):
    url = reverse("responses:preview", args=[course.pk, stage(quiz="student,Q1\na,1\n")])
    replies = {f"{course.imports.get().pk}/answer:max:Q{n}": "2" for n in range(1, 2001)}
    assert client_of(instructor).post(url, replies).status_code == 200
