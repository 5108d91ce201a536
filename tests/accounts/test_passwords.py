import re
import sys
from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from knowzones.apps.accounts.models import Attempt, Identity
from knowzones.apps.accounts.resets import reset_link
from knowzones.apps.courses.api import Role, invite, pending_invitations
from knowzones.apps.privacy.api import entries_by
from knowzones.apps.rest.api import create_token
from knowzones.config.logs import PrivateFormatter
from tests.conftest import PASSWORD
from tests.rest.test_tokens import status_with
from tests.system.server import eventually

NEW = dict.fromkeys(["new_password1", "new_password2"], "quiet orange ladder")


def sign_in(client, user, password=PASSWORD, address="192.0.2.1"):
    form = {"username": user.email, "password": password}
    return client.post("/sign-in/", form, REMOTE_ADDR=address)


def test_guessing_is_stopped_for_a_while_and_locks_nobody_else_out(client, grader):
    assert all("do not match" in sign_in(client, grader, "no").text for _ in range(5))
    assert "Too many tries" in sign_in(client, grader).text
    assert sign_in(client, grader, address="192.0.2.2").status_code == 302
    Attempt.objects.update(made_at=timezone.now() - timedelta(minutes=16))
    assert sign_in(client, grader).status_code == 302


def test_guessing_from_many_addresses_ends_with_a_printed_link(client, grader):
    for number in range(30):
        sign_in(client, grader, "no", f"192.0.2.{number}")
    assert "Too many tries" in sign_in(client, grader, address="192.0.2.99").text
    assert "resetlink" in client.get("/reset/").text
    call_command("resetlink", grader.email.upper(), stdout=(output := StringIO()))
    client.post(client.get(output.getvalue().split()[-1]).url, NEW)
    assert sign_in(client, grader, NEW["new_password1"]).status_code == 302


def test_an_emailed_link_works_once(client, client_of, grader, settings, mailoutbox):
    settings.SENDS_EMAIL, settings.PUBLIC_URL = True, "https://knowzones.example.edu"
    elsewhere = client_of(grader)
    for email in ("nobody@example.edu", grader.email):
        assert "on its way" in client.post("/reset/", {"email": email}, follow=True).text
    [email] = eventually(lambda: mailoutbox)
    link = re.search(r"https://knowzones.example.edu(\S+)", email.body)[1]
    client.post(client.get(link).url, NEW)
    assert (client.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert "no longer works" in client.get(link).text


@pytest.mark.parametrize("how", ["reset", "change"])
def test_a_new_password_ends_the_ways_in_that_the_old_one_opened(
    client_of, grader, instructor, how
):
    own, others = create_token(grader, "x"), create_token(instructor, "x")
    Identity.objects.create(user=grader, issuer="https://login.example.edu", subject="intruder")
    client = client_of(grader)
    client.post("/account/", {"name": "Renamed"})
    assert (status_with(own), Identity.objects.count()) == (200, 1)
    grader.refresh_from_db()
    address = client.get(reset_link(grader)).url if how == "reset" else "/account/"
    assert client.post(address, NEW | {"old_password": PASSWORD}).status_code == 302
    assert (status_with(own), status_with(others), Identity.objects.count()) == (401, 200, 0)


def test_a_new_password_ends_the_invitations_made_with_the_old_one(client, course, instructor):
    invite(course, role=Role.INSTRUCTOR, by=instructor)
    assert pending_invitations(course)
    client.post(client.get(reset_link(instructor)).url, NEW)
    assert not pending_invitations(course)


def test_a_closed_account_has_no_way_in(client, client_of, course, instructor):
    session, token = client_of(instructor), create_token(instructor, "x")
    invite(course, role=Role.INSTRUCTOR, by=instructor)
    call_command("closeaccount", instructor.email.upper(), stdout=StringIO())
    assert (session.get("/").status_code, status_with(token)) == (302, 401)
    assert "do not match" in sign_in(client, instructor).text
    assert not pending_invitations(course)
    call_command("closeaccount", instructor.email, "--reopen", stdout=StringIO())
    assert sign_in(client, instructor).status_code == 302


def test_an_open_session_gives_no_more_guesses_than_signing_in(client_of, grader):
    def change(password):
        return client.post("/account/", NEW | {"old_password": password})

    client = client_of(grader)
    assert all("not your current password" in change("no").text for _ in range(5))
    assert "Too many tries" in change(PASSWORD).text
    assert not entries_by(grader).filter(action="courses:account")
    Attempt.objects.update(made_at=timezone.now() - timedelta(minutes=16))
    assert change(PASSWORD).status_code == 302


def test_failures_are_logged_by_number_and_address(client, grader, caplog):
    sign_in(client, grader)
    client.post("/sign-in/", {"username": PASSWORD, "password": "no"})
    for _ in range(6):
        sign_in(client, grader, "no")
    known = f"account {grader.pk}, from 192.0.2.1"
    assert list(map(PrivateFormatter().format, caplog.records)) == [
        "A sign-in failed: account unknown, from 127.0.0.1",
        *[f"A sign-in failed: {known}"] * 5,
        f"A sign-in was refused after too many tries: {known}",
    ]


def test_the_sweeper_deletes_expired_sessions(client_of, grader, instructor, monkeypatch):
    client_of(grader)
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    live = client_of(instructor).session.session_key
    monkeypatch.setattr("knowzones.apps.jobs.workers.time.sleep", sys.exit)  # After one round.
    with pytest.raises(SystemExit):
        call_command("sweeper")
    assert Session.objects.get().session_key == live
