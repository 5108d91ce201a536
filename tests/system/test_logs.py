import logging

import pytest
from django.db import IntegrityError, transaction

from knowzones.config.logs import PrivateFormatter

NAME, TOKEN = "Zelda Quist", "a-secret-token"


@pytest.fixture
def logged(caplog):
    return lambda: "\n".join(map(PrivateFormatter().format, caplog.records))


def test_a_failed_request_shows_its_route_and_place_but_no_token(client, db, monkeypatch, logged):
    monkeypatch.setattr("knowzones.apps.courses.api.find_invitation", lambda token: int(token))
    client.raise_request_exception = False
    client.get(f"/join/{TOKEN}/?q={NAME}")
    client.handler.enforce_csrf_checks = True
    client.post(f"/join/{TOKEN}/")
    for shown in ("500 GET /join/<str:token>/", "403 POST", "ValueError", "in join"):
        assert shown in logged()
    assert TOKEN not in logged()
    assert "Zelda" not in logged()


def test_errors_show_their_kind_but_no_values(course, logged):
    course.students.create(code=NAME)
    with pytest.raises(IntegrityError) as caught, transaction.atomic():
        course.students.create(code=NAME)
    error = ValueError(NAME)
    error.__cause__ = caught.value
    logging.getLogger("knowzones.jobs").error("Job %s: %s", 7, error, exc_info=error)
    logging.getLogger("celery").error("Task raised %(exc)s", {"exc": repr(error)})
    logging.getLogger("waitress").error("Exception while serving %s", TOKEN)
    assert "Job 7: ValueError from django.db.utils.IntegrityError" in logged()
    assert "Zelda" not in logged()
    assert TOKEN not in logged()
