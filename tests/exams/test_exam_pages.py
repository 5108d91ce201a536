import datetime

import pytest
from django.urls import reverse

from knowzones.apps.exams import api
from knowzones.engine.zones.vocabulary import Skill


def url(name, *objects):
    return reverse(f"exams:{name}", args=[thing.pk for thing in objects])


def test_an_exam_is_created_filled_renamed_and_deleted(client_of, instructor, course):
    client = client_of(instructor)
    assert "No exams yet" in client.get(url("list", course)).text
    page = client.post(url("new", course), {"name": "Quiz", "date": "2026-03-01"}, follow=True)
    assert "No questions yet" in page.text
    exam = course.exams.get()

    client.post(url("add-questions", course, exam), {"names": "Q1\r\n\r\nQ2\nq1\nOops"})
    client.post(url("delete-question", course, exam, exam.questions.last()))
    assert "2 unmapped" in client.get(url("list", course)).text

    client.post(url("settings", course, exam), {"name": "QUIZ", "date": "2026-04-02"})
    assert course.exams.values_list("name", "date").get() == ("QUIZ", datetime.date(2026, 4, 2))

    assert "its 2 questions" in client.get(url("delete", course, exam)).text
    assert course.exams.exists()
    client.post(url("delete", course, exam))
    assert not course.exams.exists()


def test_two_exams_cannot_share_a_name(client_of, instructor, course, exam):
    page = client_of(instructor).post(url("new", course), {"name": "midterm", "date": "2026-03-01"})
    assert "already has an exam named “Midterm”" in page.text


def test_only_instructors_see_exams(
    client_of, course, exam, questions, grader, researcher, outsider
):
    reads = [url("list", course), url("exam", course, exam)]
    changes = [
        url("new", course),
        *(url(name, course, exam) for name in ("settings", "delete", "add-questions")),
        *(url(name, course, exam, questions[0]) for name in ("edit-question", "delete-question")),
    ]
    for user, read, change in ((grader, 403, 403), (researcher, 403, 403), (outsider, 404, 404)):
        client = client_of(user)
        assert {client.get(address).status_code for address in reads} == {read}
        assert {client.post(address).status_code for address in changes} == {change}
    through_own_course = url("edit-question", outsider.memberships.get().course, exam, questions[0])
    assert client_of(outsider).post(through_own_course).status_code == 404


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"maximum": "many"}, "Enter a number"),
        ({"pass_percent": ""}, "pass share"),
        ({"add": "A", "add_level": 0}, "not a Bloom level"),
        ({"add": "x" * 300}, "the limit is 255"),
    ],
)
def test_a_bad_edit_is_answered_with_its_cause(
    client_of, instructor, course, exam, questions, edit, cause
):
    reply = (
        client_of(instructor).post(url("edit-question", course, exam, questions[0]), edit).json()
    )
    assert cause in reply["refusal"]
    assert reply["skills"] == reply["concepts"] == []


def test_queries_do_not_grow_with_the_questions(
    client_of, instructor, course, exam, django_assert_max_num_queries
):
    made = api.questions_named(exam, map(str, range(174)))
    api.set_skills(course, {question: [Skill(name)] for name, question in made.items()})
    client = client_of(instructor)
    with django_assert_max_num_queries(8):
        assert client.get(url("exam", course, exam)).status_code == 200
