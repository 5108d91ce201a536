"""The cast that every test shares: one course, a member in each role, and an outsider."""

from pathlib import Path

import pytest
from django.db import connection
from django.test import Client

from knowzones.apps.courses.api import Course, Membership, Role, User
from knowzones.apps.jobs import api as jobs
from knowzones.apps.jobs.running import CRASHED

pytest_plugins = ["tests.browser"]

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
PASSWORD = "correct horse battery"


@pytest.fixture(scope="session")
def shared():
    if not SHARED_DATA.is_dir():
        pytest.skip("the reference data in ../shared/data is missing")
    return SHARED_DATA


@pytest.fixture
def course(db):
    return Course.objects.create(name="Algorithms", term="Spring")


def member(course, role, name=None):
    name = name or role.value
    user = User.objects.create_user(f"{name}@example.edu", name.title(), PASSWORD)
    Membership.objects.create(course=course, user=user, role=role)
    return user


@pytest.fixture
def instructor(course):
    return member(course, Role.INSTRUCTOR)


@pytest.fixture
def grader(course):
    return member(course, Role.GRADER)


@pytest.fixture
def researcher(course):
    return member(course, Role.RESEARCHER)


@pytest.fixture
def outsider(db):
    """The instructor of another course."""
    return member(Course.objects.create(name="Botany"), Role.INSTRUCTOR, "outsider")


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def run_jobs(db):
    """Call it to run every queued job in this process. It returns the jobs that it ran."""

    def drain():
        ran = []
        while job := jobs.Job.objects.filter(state=jobs.State.QUEUED).order_by("pk").first():
            jobs.run(job.pk, heartbeat=False)
            job.refresh_from_db()
            assert job.error != CRASHED, f"the {job.kind} job crashed: see the captured log"
            ran.append(job)
        return ran

    return drain


@pytest.fixture
def jobs_ending_midway(run_jobs):
    """Within it, the queued jobs end just as a page first looks at a job."""
    pending = [run_jobs]

    def before_the_query(execute, sql, *rest):
        if pending and 'FROM "jobs_job"' in sql:
            pending.pop()()
        return execute(sql, *rest)

    return connection.execute_wrapper(before_the_query)
