import pytest
from django.test import Client

from knowzones.apps.rest.api import create_token
from tests.rest.filled import fill


class Caller(Client):
    """Sends JSON, or files by `upload`, to paths under /api/v1/."""

    def __init__(self, user):
        self.token = create_token(user, "Tests")
        super().__init__(headers={"Authorization": f"Bearer {self.token}"})

    def send(self, method, path, body=None, status=None):
        content = body if isinstance(body, bytes) else self._encode_json(body or {}, JSON)
        response = self.generic(method, f"/api/v1/{path}", content, JSON)
        assert status in (None, response.status_code), response.getvalue()
        return response

    def read(self, path):
        return self.send("GET", path, status=200).json()

    def upload(self, path, status, **form):
        response = self.post(f"/api/v1/{path}", form)
        assert response.status_code == status, response.content
        return response.json()


JSON = "application/json"


@pytest.fixture
def caller():
    return Caller


@pytest.fixture
def teacher(instructor):
    return Caller(instructor)


@pytest.fixture
def ids(course, instructor, grader, researcher, run_jobs):
    """The course, filled with one of everything. Gives a value for each path parameter."""
    return fill(course, instructor, grader, run_jobs)
