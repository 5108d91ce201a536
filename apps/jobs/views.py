from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import reswap, trigger_client_event

from ..courses.api import Request
from . import api


@require_GET
def status(request: Request, job_id: int) -> HttpResponse:
    return _bar(request, get_object_or_404(api.jobs_of(request.user), pk=job_id))


@require_POST
def cancel(request: Request, job_id: int) -> HttpResponse:
    job = get_object_or_404(api.jobs_of(request.user), pk=job_id)
    api.cancel(job)
    job.refresh_from_db()
    return _bar(request, job)


def _bar(request: Request, job: api.Job) -> HttpResponse:
    response = render(request, "jobs/progress.html", {"job": job})
    if job.live:
        return response
    reswap(response, "outerHTML")
    return trigger_client_event(response, "job-ended", {"id": job.pk, "state": job.state})
