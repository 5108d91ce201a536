"""Several connections at once. SQLite has one writer, so PostgreSQL is the harder test."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from knowzones.apps.courses.api import Course
from knowzones.apps.jobs import api as jobs
from knowzones.apps.jobs import heartbeat
from knowzones.apps.jobs.api import Job, State
from knowzones.apps.jobs.sweeping import sweep

pytestmark = pytest.mark.django_db(transaction=True)


def on_own_connection(action):
    try:
        return action()
    finally:
        connection.close()


def together(actions):
    start = threading.Barrier(len(actions))
    with ThreadPoolExecutor(len(actions), initializer=start.wait) as pool:
        return list(pool.map(on_own_connection, actions))


def test_one_of_many_workers_claims_a_job(kind):
    runs = []
    job = jobs.submit(kind(lambda job, progress: runs.append(job.attempt)))
    together([lambda: jobs.run(job.pk)] * 6)
    assert runs == [1]


def test_many_submitters_queue_one_job(kind):
    name = kind()
    assert set(together([lambda: jobs.submit(name, key="a")] * 6)) == {Job.objects.get()}


def test_a_job_claimed_during_a_change_sees_that_change(kind):
    job = jobs.submit(kind(lambda job, progress: Course.objects.count()), key="a")
    with ThreadPoolExecutor() as pool, transaction.atomic():
        Course.objects.create(name="New")
        assert jobs.submit(job.kind, key="a") == job
        pool.submit(on_own_connection, lambda: jobs.run(job.pk))
        time.sleep(0.3)  # Room for the worker to run too early.
    job.refresh_from_db()
    assert job.result == 1


def test_children_that_end_together_resume_their_parent(kind):
    child = kind(name="child")
    job = jobs.submit(kind(lambda job, progress: jobs.FanOut(child, [{}] * 6)))
    jobs.run(job.pk)
    together([lambda pk=pk: jobs.run(pk) for pk in job.children.values_list("pk", flat=True)])
    job.refresh_from_db()
    assert job.state == State.QUEUED


def test_a_job_that_reports_nothing_outlives_its_lease(kind, settings, monkeypatch):
    settings.JOB_LEASE_SECONDS = 1.5
    monkeypatch.setattr(heartbeat, "BEAT_EVERY", 0)
    job = jobs.submit(kind(lambda job, progress: time.sleep(2) or sweep()))
    jobs.run(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempt) == (State.DONE, 1)
