from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.db import connections

from knowzones.apps.courses import api
from knowzones.apps.courses.api import Course, Membership, Role, User
from knowzones.errors import InputError


def refusals(*actions):
    """Start the actions at one moment, each on its own connection, and count those refused."""
    start = Barrier(len(actions))

    def is_refused(action):
        try:
            connections["default"].ensure_connection()
            start.wait()
            action()
        except InputError:
            return True
        finally:
            connections.close_all()
        return False

    with ThreadPoolExecutor(len(actions)) as pool:
        return sum(pool.map(is_refused, actions))


def test_whoever_creates_a_course_teaches_and_renames_it(client_of, grader):
    client = client_of(grader)
    url = client.post("/courses/new/", {"name": "Logic"}).url
    client.post(f"{url}settings/", {"name": "Logic II", "term": "Autumn"})
    assert list(api.courses_of(grader, Role.INSTRUCTOR).values_list("name", "term")) == [
        ("Logic II", "Autumn")
    ]


def test_renaming_keeps_a_newer_revision(course):
    Course.objects.update(revision=5)
    api.rename_course(course, "Logic", "")
    assert Course.objects.get().revision == 5


@pytest.mark.parametrize("action", ["role", "remove"])
def test_the_last_instructor_stays(client_of, course, instructor, grader, action):
    url = f"/courses/{course.pk}/members/{instructor.memberships.get().pk}/{action}/"
    assert (
        "the only instructor"
        in client_of(instructor).post(url, {"role": "grader"}, follow=True).text
    )
    assert instructor.memberships.get().role == Role.INSTRUCTOR


def test_anyone_else_may_leave(client_of, course, instructor, grader):
    client_of(grader).post(f"/courses/{course.pk}/members/{grader.memberships.get().pk}/remove/")
    assert not api.courses_of(grader)


@pytest.mark.parametrize(
    "step_down", [api.remove_member, partial(api.change_role, role=Role.GRADER)]
)
def test_a_former_instructors_links_stop_working(client, course, instructor, grader, step_down):
    link = api.invite(course, Role.INSTRUCTOR, by=instructor)
    api.change_role(grader.memberships.get(), Role.INSTRUCTOR)
    step_down(instructor.memberships.get())
    assert client.get(link).status_code == 404


def test_two_instructors_cannot_step_down_at_once(transactional_db, instructor, grader):
    for _ in range(10):
        course = api.create_course(instructor, "Logic")
        course.memberships.create(user=grader, role=Role.INSTRUCTOR)
        one, other = course.memberships.select_related("course", "user")
        assert (
            refusals(partial(api.remove_member, one), partial(api.change_role, other, Role.GRADER))
            == 1
        )
        assert course.memberships.filter(role=Role.INSTRUCTOR).count() == 1


def test_one_link_used_twice_at_once_makes_one_account(transactional_db):
    invitation = api.find_invitation(api.first_account_link().split("/")[2])
    sign_up = partial(api.sign_up, invitation, name="Ada", password="plum lantern river")
    assert refusals(*(partial(sign_up, email=f"{n}@example.edu") for n in range(4))) == 3
    assert User.objects.count() == 1


def test_one_roster_enrolled_twice_at_once_is_stored_once(transactional_db, course):
    enrol = partial(api.enrol, course, [api.Person({"id": str(n)}) for n in range(200)])
    assert refusals(enrol, enrol) == 0
    assert course.students.count() == 200


@pytest.mark.parametrize(
    "page",
    [
        "settings",
        "students",
        "invitations",
        "invitations/1/revoke",
        "members/{}/role",
        "members/{}/remove",
    ],
)
def test_only_instructors_manage(client_of, course, instructor, grader, researcher, outsider, page):
    url = f"/courses/{course.pk}/{page.format(instructor.memberships.get().pk)}/"
    assert [client_of(user).post(url).status_code for user in (grader, researcher, outsider)] == [
        403,
        403,
        404,
    ]


def test_another_courses_members_and_links_are_out_of_reach(
    client_of, course, instructor, grader, outsider
):
    api.invite(course, Role.GRADER, by=instructor)
    own, client = f"/courses/{outsider.memberships.get().course_id}", client_of(outsider)
    member = Membership.objects.get(user=grader)
    for action in ("role", "remove"):
        assert (
            client.post(f"{own}/members/{member.pk}/{action}/", {"role": "instructor"}).status_code
            == 404
        )
    client.post(f"{own}/invitations/{course.invitations.get().pk}/revoke/")
    assert course.invitations.exists()
