import time
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from knowzones.apps.comparisons.api import Study
from knowzones.apps.inference.api import refresh
from knowzones.apps.jobs import api as jobs
from knowzones.apps.jobs.api import Job, State
from knowzones.apps.jobs.pruning import prune


def test_a_user_at_their_limit_is_refused_and_nobody_else(
    kind, settings, course, instructor, researcher, client_of
):
    settings.JOBS_EACH = 2
    first, _ = (jobs.submit(kind(), owner=instructor, key=key) for key in "ab")
    with pytest.raises(jobs.TooManyJobs, match=r"\(2\)"):
        jobs.submit("test", owner=instructor)
    page = client_of(instructor).post(reverse("validation:matching", args=[course.pk]))
    assert (page.status_code, "cancel one" in page.text) == (429, True)
    assert jobs.submit("test", owner=instructor, key="a") == first
    jobs.submit("test", owner=researcher)
    refresh(course)
    jobs.cancel(first)
    jobs.submit("test", owner=instructor)
    assert Job.objects.filter(state=State.QUEUED).count() == 4


def test_children_spend_their_parents_time_and_take_no_place(kind, settings, researcher, run_jobs):
    def parent(job, progress):
        return jobs.results_of_children(job) or jobs.FanOut("child", [{}] * 5)

    settings.JOBS_EACH, settings.JOB_MINUTES = 2, 0.5 / 60
    kind(lambda job, progress: time.sleep(0.3), "child")
    job = jobs.submit(kind(parent), owner=researcher)
    jobs.run(job.pk, heartbeat=False)
    jobs.cancel(jobs.submit("child", owner=researcher))
    run_jobs()
    job.refresh_from_db()
    assert job.state == State.FAILED
    assert "minutes of work" in job.error
    assert job.children.filter(state=State.DONE).count() in (1, 2)


def test_a_job_with_no_owner_has_no_limit(kind, settings, run_jobs):
    settings.JOBS_EACH = settings.JOB_MINUTES = 0
    jobs.submit(kind())
    assert run_jobs()[0].state == State.DONE


def test_old_jobs_go_unless_something_needs_them(kind, researcher, run_jobs):
    plain, older = jobs.submit(kind()), jobs.submit("test", key="k")
    run_jobs()
    newest, pointed_at, recent = (jobs.submit("test", key=key) for key in ("k", "", ""))
    Study.objects.create(owner=researcher, text="", count_job=pointed_at)
    child = Job.objects.create(kind="test", parent=pointed_at)
    run_jobs()
    Job.objects.exclude(pk=recent.pk).update(ended_at=timezone.now() - timedelta(days=8))
    live = jobs.submit("test")
    assert prune() == len([plain, older, child])
    assert set(Job.objects.all()) == {newest, pointed_at, recent, live}
