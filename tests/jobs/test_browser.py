import pytest
from django.http import HttpResponse
from django.template import RequestContext, Template
from django.urls import path
from playwright.sync_api import expect

from knowzones.apps.jobs import api as jobs
from knowzones.config import urls

PAGE = (
    '{% extends "base.html" %}{% block content %}{% include "jobs/progress.html" %}{% endblock %}'
)


def page_with_a_bar(request):
    return HttpResponse(
        Template(PAGE).render(RequestContext(request, {"job": jobs.Job.objects.get()}))
    )


urlpatterns = [path("bar/", page_with_a_bar), *urls.urlpatterns]


@pytest.mark.browser
@pytest.mark.urls(__name__)
def test_the_bar_follows_a_job_and_a_slow_click_cancels_it(page_of, instructor):
    # Already running, so that the test's own worker leaves it alone.
    job = jobs.Job.objects.create(kind="test", owner=instructor, state=jobs.State.RUNNING)
    page = page_of(instructor)
    page.goto("/bar/")
    page.evaluate(
        "document.body.addEventListener('job-ended', e => document.title = e.detail.state)"
    )

    jobs.Job.objects.update(share=0.4, step="Fitting split 2 of 5")
    expect(page.get_by_role("progressbar", name="Fitting split 2 of 5")).to_have_attribute(
        "value", "40"
    )

    page.get_by_role("button", name="Cancel").click(delay=1200)
    expect(page.get_by_text("Cancelling…")).to_be_visible()
    job.refresh_from_db()
    assert job.cancel_requested

    jobs.Job.objects.update(state=jobs.State.CANCELLED)
    expect(page.get_by_role("status")).to_have_text("Cancelled.")
    expect(page).to_have_title("cancelled")
