import io
import uuid

import pytest
from django.urls import reverse
from PIL import Image

from knowzones.apps.courses.api import Role
from knowzones.apps.grading import api


@pytest.fixture
def url(course, question):
    return lambda name, *more: reverse(f"grading:{name}", args=[course.pk, question.pk, *more])


def dealt(client, url, pile="first"):
    return client.post(url("deal"), {"sitting": uuid.uuid4(), "pile": pile, "count": 5})


def test_names_are_not_in_what_a_grader_is_sent(question, answered, client_of, grader, url):
    answered((3, "x"), (2, ""))
    client = client_of(grader)
    sent = client.get(url("workspace")).text + dealt(client, url).text
    assert '"text": "x"' in sent
    assert "Pupil" not in sent
    assert "S00" not in sent
    api.change_plan(question, show_names=True)
    assert "Pupil Number0 (S000)" in dealt(client, url).text


def test_a_grader_reaches_only_what_they_grade(
    course, question, answered, client_of, graders, instructor, researcher, outsider, url
):
    ann, ben, _ = graders
    [answer] = answered((3, "x"))
    form = {"graders": [ann.memberships.get().pk], "sample_percent": 0}
    assert client_of(instructor).post(url("plan"), form).status_code == 302
    for user, status in [(ann, 200), (ben, 404), (researcher, 403), (outsider, 404)]:
        client = client_of(user)
        pages = [client.get(url("workspace")), client.get(url("history", answer.pk))]
        assert {each.status_code for each in [*pages, dealt(client, url)]} == {status}
    for name in ("plan", "void", "regrade", "agreement"):
        assert client_of(ann).post(url(name)).status_code == 403
    first_page = reverse("courses:course", args=[course.pk])
    assert "Grade Q1" in client_of(ann).get(first_page, follow=True).text
    assert not api.progress_by_question(ben.memberships.get())
    course.memberships.filter(user=ann, role=Role.GRADER).delete()
    assert client_of(ben).get(url("workspace")).status_code == 404


def test_a_scan_goes_only_to_its_graders_with_the_name_covered(
    question, scanned, client_of, graders, instructor, url
):
    ann, ben, _ = graders
    [answer] = scanned(1)
    api.assign(question, ann.memberships.all())
    first, second = (
        url("page", answer.pk, page.pk) for page in answer.student.papers.get().pages.all()
    )

    def name_shows(user):
        picture = Image.open(io.BytesIO(client_of(user).get(first).content))
        return picture.convert("L").getpixel((40, 40)) < 50

    assert (name_shows(ann), name_shows(instructor)) == (False, True)
    assert client_of(ann).get(second).status_code == client_of(ben).get(first).status_code == 404


def test_a_grader_reviews_only_their_own_work(answered, tag, client_of, graders, instructor, url):
    tag(graders[0], answered((3, "x")), "101")
    users = (*graders[:2], instructor)
    assert [len(dealt(client_of(u), url, "graded").json()["cards"]) for u in users] == [1, 0, 1]


@pytest.mark.parametrize("save", ["", "[]", '{"tags": 1}', '{"tags": {"1": [true, ""]}}'])
def test_a_garbled_save_is_refused(client_of, grader, url, save):
    assert (
        client_of(grader).post(url("save"), {"grader": grader.pk, "save": save}).status_code == 400
    )


def test_a_save_waits_for_the_grader_who_made_it(client_of, graders, url):
    assert client_of(graders[1]).post(url("save"), {"grader": graders[0].pk}).status_code == 403
