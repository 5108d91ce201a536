import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from knowzones.apps.courses import api
from knowzones.apps.courses.api import Invitation, Role, User

PASSWORD = "plum lantern river"
ADA = {"name": "Ada", "email": "Ada@Example.edu", "password1": PASSWORD, "password2": PASSWORD}


def test_the_first_account_gets_the_courses_that_have_no_member(client, course):
    replaced, link = api.first_account_link(), api.first_account_link()
    assert client.get(replaced).status_code == 404
    assert client.post(link, ADA).url == "/"
    assert course.memberships.get().role == Role.INSTRUCTOR
    assert course.name in client.get("/").text
    assert client.get(link).status_code == 404
    assert api.first_account_link() is None


def test_the_first_link_dies_with_any_account(client, db):
    link = api.first_account_link()
    User.objects.create_user("bo@example.edu", "Bo")
    assert client.post(link, ADA).status_code == 404


def test_a_command_prints_the_first_link(client, db):
    call_command("firstaccount", stdout=(output := StringIO()))
    assert client.post(output.getvalue().split()[-1], ADA).status_code == 302
    with pytest.raises(CommandError, match="an account already"):
        call_command("firstaccount")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"password1": "short", "password2": "short"}, "too short"),
        ({"password1": "password123", "password2": "password123"}, "too common"),
        ({"password1": "ada@example.edu", "password2": "ada@example.edu"}, "too similar"),
        ({"password2": "something else"}, "t match"),
        ({"email": "INSTRUCTOR@example.edu"}, "has an account already"),
    ],
)
def test_a_refused_sign_up_keeps_the_link(client, course, instructor, change, message):
    link = api.invite(course, Role.GRADER, by=instructor)
    assert message in client.post(link, ADA | change).text
    assert User.objects.count() == 1
    assert client.post(link, ADA).status_code == 302


def test_a_link_is_shown_once_stored_hashed_and_used_once(client, client_of, course, instructor):
    inviter = client_of(instructor)
    html = inviter.post(f"/courses/{course.pk}/invitations/", {"role": "researcher"}).text
    link, token = re.search(r'(/join/([^"]+)/)"', html).groups()
    assert token not in inviter.get(f"/courses/{course.pk}/members/").text
    assert token not in str(list(Invitation.objects.values()))
    client.post(link, ADA)
    assert course.memberships.get(user__email="ada@example.edu").role == Role.RESEARCHER
    assert client.get(link).status_code == 404


def test_expired_and_revoked_links_admit_nobody(client, client_of, course, instructor):
    revoked = api.invite(course, Role.GRADER, by=instructor)
    client_of(instructor).post(
        f"/courses/{course.pk}/invitations/{Invitation.objects.get().pk}/revoke/"
    )
    assert client.post(revoked, ADA).status_code == 404
    expired = api.invite(course, Role.GRADER, by=instructor)
    Invitation.objects.update(expires_at=timezone.now())
    assert client.post(expired, ADA).status_code == 404


def test_a_signed_in_person_joins_only_by_confirming(client_of, course, instructor, outsider):
    link, client = api.invite(course, Role.GRADER, by=instructor), client_of(outsider)
    assert "Join the course" in client.get(link).text
    assert course not in api.courses_of(outsider)
    client.post(link)
    assert course in api.courses_of(outsider, Role.GRADER)


@pytest.mark.parametrize(
    ("held", "offered", "result"),
    [
        ("instructor", "grader", "instructor"),
        ("grader", "researcher", "grader"),
        ("grader", "instructor", "instructor"),
    ],
)
def test_a_link_never_demotes(request, client_of, course, instructor, held, offered, result):
    user = request.getfixturevalue(held)
    client_of(user).post(api.invite(course, Role(offered), by=instructor))
    assert user.memberships.get().role == result
    assert Invitation.objects.exists() == (held == result)


def test_signing_in_and_out(client, db):
    User.objects.create_user("ada@example.edu", "Ada", PASSWORD)
    assert client.get("/account/").url == "/sign-in/?next=/account/"
    assert (
        "do not match"
        in client.post("/sign-in/", {"username": "ada@example.edu", "password": "no"}).text
    )
    given = {"username": " ADA@example.edu", "password": PASSWORD, "next": "/account/"}
    assert client.post("/sign-in/", given).url == "/account/"
    assert client.get("/account/").status_code == 200
    client.post("/sign-out/")
    assert client.get("/account/").status_code == 302


def test_a_new_password_signs_out_other_devices(client_of, db):
    user = User.objects.create_user("ada@example.edu", "Ada", PASSWORD)
    here, elsewhere = client_of(user), client_of(user)
    new = dict.fromkeys(["new_password1", "new_password2"], "quiet orange ladder")
    assert "not your current" in here.post("/account/", {"old_password": "no"} | new).text
    here.post("/account/", {"old_password": PASSWORD} | new)
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert User.objects.get().check_password("quiet orange ladder")


def test_changing_ones_name(client_of, grader):
    client_of(grader).post("/account/", {"name": "Zoë"})
    assert User.objects.get().name == "Zoë"
