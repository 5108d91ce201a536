"""The environment variables that have a form."""

import os
import subprocess
from functools import partial

import pytest
from django.core.mail.backends import smtp

from knowzones.config import environment
from knowzones.errors import InputError
from tests.system.server import KNOWZONES

SITE = {"KNOWZONES_URL": "https://knowzones.example.edu"}
ISSUER = {"KNOWZONES_OIDC_ISSUER": "https://login.example.edu"}
CLIENT = {"KNOWZONES_OIDC_CLIENT_ID": "id", "KNOWZONES_OIDC_CLIENT_SECRET": "hunter2"}
whole, number = (partial(environment.positive, "KNOWZONES_N", default) for default in (10, 1.0))


@pytest.fixture
def given(monkeypatch):
    return lambda variables: monkeypatch.setattr(os, "environ", variables)


@pytest.mark.parametrize(
    ("read", "name", "value", "others", "says"),
    [
        (environment.site, "KNOWZONES_URL", "knowzones.example.edu", {}, "look like https://"),
        (environment.site, "KNOWZONES_URL", "https://example.edu:web", {}, "look like"),
        (environment.site, "KNOWZONES_URL", "https://[::1", {}, "look like"),
        (environment.site, "KNOWZONES_URL", "https://example.edu/zones", {}, "no path"),
        (environment.site, "KNOWZONES_URL", "https://me:hunter2@example.edu", {}, "of its own"),
        (environment.smtp, "KNOWZONES_SMTP_URL", "imap://me:hunter2@example.edu", SITE, "smtp://"),
        (environment.smtp, "KNOWZONES_SMTP_URL", "smtp://example.edu", {}, "needs KNOWZONES_URL"),
        (environment.identity_provider, *ISSUER, "http://example.edu", CLIENT, "with https://"),
        (environment.identity_provider, *ISSUER, "https://example.edu", {}, "OIDC_CLIENT_ID"),
        (environment.identity_provider, *ISSUER, "example.edu", CLIENT, "look like"),
        (environment.time_zone, "KNOWZONES_TIME_ZONE", "Paris", {}, "Europe/Paris"),
        (environment.time_zone, "KNOWZONES_TIME_ZONE", "Europe", {}, "Europe/Paris"),
        (environment.database, "DATABASE_URL", "postgress://me:hunter2@db/x", {}, "postgres://"),
        (environment.database, "DATABASE_URL", "postgres://me:hunter2/@db/x", {}, "postgres://"),
        (environment.database, "DATABASE_URL", "postgres://me:hunter2@db", {}, "postgres://"),
        (environment.database, "DATABASE_URL", "mysql://me:hunter2@db/x", {}, "postgres://"),
        *((whole, "KNOWZONES_N", text, {}, "whole number") for text in ("ten", "1.5", "0")),
        *((number, "KNOWZONES_N", text, {}, "above 0") for text in ("4g", "-1", "nan", "inf")),
    ],
)
def test_a_faulty_one_is_named_without_its_value(given, read, name, value, others, says):
    given({name: value, **others})
    with pytest.raises(InputError, match=f"^{name} .*{says}") as caught:
        read()
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("url", "origin", "host"),
    [
        (" HTTPS://Zones.Example.edu:443/ ", "https://zones.example.edu", "zones.example.edu"),
        ("http://[::1]:8000", "http://[::1]:8000", "[::1]"),
        ("", "", ""),
    ],
)
def test_the_site_is_spelt_as_a_browser_sends_it(given, url, origin, host):
    given({"KNOWZONES_URL": url})
    assert environment.site() == (origin, host)


def test_sound_ones_are_read(given):
    mail = {"KNOWZONES_SMTP_URL": "smtps://me%40x:a%2Fb@mail.example.edu"}
    database = {"DATABASE_URL": "postgresql:///zones?sslmode=require"}
    given(SITE | ISSUER | CLIENT | mail | database | {"KNOWZONES_N": " 3 "})
    mailer = smtp.EmailBackend(alias="default", **environment.smtp())
    assert (mailer.host, mailer.port, mailer.use_ssl) == ("mail.example.edu", 465, True)
    assert (mailer.username, mailer.password) == ("me@x", "a/b")
    assert environment.identity_provider()["client_secret"] == "hunter2"
    assert environment.database()["OPTIONS"] == {"connect_timeout": 10, "sslmode": "require"}
    assert (whole(), environment.time_zone()) == (3, "UTC")


@pytest.mark.system
@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["manage", "check"]])
def test_a_faulty_one_stops_the_start_in_one_line(command, tmp_path):
    variables = {"KNOWZONES_DATA_DIR": str(tmp_path), "KNOWZONES_JOBS_EACH": "ten"}
    done = subprocess.run(
        [KNOWZONES, *command],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode != 0
    assert done.stderr == "Error: KNOWZONES_JOBS_EACH must be a whole number above 0, such as 10.\n"
