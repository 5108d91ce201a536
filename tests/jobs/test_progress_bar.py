import pytest
from django.urls import reverse

from knowzones.apps.jobs import api as jobs
from knowzones.apps.jobs.api import Job, State


def status(client, job):
    return client.get(reverse("jobs:status", args=[job.pk]))


def cancel(client, job):
    return client.post(reverse("jobs:cancel", args=[job.pk]))


@pytest.fixture
def job(kind, course, researcher):
    return jobs.submit(kind(), owner=researcher, course=course)


def test_the_bar_shows_progress_and_polls(job, researcher, client_of):
    Job.objects.update(state=State.RUNNING, share=0.42, step="Reading <b>")
    page = status(client_of(researcher), job).text
    for part in ('value="42"', "Reading &lt;b&gt;", "hx-get", ">Cancel<"):
        assert part in page


@pytest.mark.parametrize("who", ["researcher", "instructor"])
def test_its_owner_or_an_instructor_cancels(who, job, client_of, request):
    response = cancel(client_of(request.getfixturevalue(who)), job)
    assert "Cancelled" in response.text
    assert "hx-get" not in response.text
    assert "job-ended" in response.headers["HX-Trigger"]


def test_another_member_does_not_see_it(job, grader, client_of):
    client = client_of(grader)
    assert status(client, job).status_code == cancel(client, job).status_code == 404


def test_an_outsider_or_a_former_member_finds_nothing(job, outsider, researcher, client_of):
    researcher.memberships.all().delete()
    for client in map(client_of, [outsider, researcher]):
        assert status(client, job).status_code == cancel(client, job).status_code == 404


def test_a_job_without_a_course_is_its_owners_alone(kind, researcher, instructor, client_of):
    job = jobs.submit(kind(), owner=researcher)
    assert status(client_of(researcher), job).status_code == 200
    assert status(client_of(instructor), job).status_code == 404
