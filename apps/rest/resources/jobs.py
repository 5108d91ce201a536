from typing import Any

from django.urls import reverse
from rest_framework import serializers as s

from ...inference import api as inference
from ...jobs import api
from ...scans import api as scans
from ...validation import api as validation
from ..operations import Call, Routes
from ..shapes import Asked, Id, Row

routes = Routes(
    "Jobs",
    "Work in the background: your own, and that of the courses you teach.",
    {"job": lambda call: api.jobs_of(call.user)},
)
JOB = "jobs/<id:job_id>/"


class ListedJob(Row):
    live = s.BooleanField(help_text="False once it is done, failed or cancelled.")
    result = s.SerializerMethodField(help_text="The path of what it made, once it is done.")

    class Meta:
        model = api.Job
        fields = [
            *("id", "kind", "course", "state", "live", "step", "error", "result"),
            *("cancel_requested", "created_at", "ended_at"),
        ]

    def get_result(self, job: api.Job) -> str | None:
        if job.state != api.State.DONE:
            return None
        if job.kind == inference.JOB:
            return reverse("rest:list_zones", args=[job.course_id])
        if job.kind == scans.JOB:
            return reverse("rest:read_scan", args=[job.course_id, job.key])
        if job.kind == validation.JOB and "student" in job.params:
            student = job.params["student"]
            return reverse("rest:read_student_validation", args=[job.course_id, student])
        if job.kind == validation.JOB:
            return reverse("rest:read_validation", args=[job.course_id])
        if "run" in job.params:
            return reverse("rest:read_run", args=[job.params["run"]])
        if "study" in job.params:
            return reverse("rest:count_parameters", args=[job.params["study"]])
        if "analysis" in job.params:
            return reverse("rest:read_analysis", args=[job.params["analysis"]])
        return None


class Job(ListedJob):
    progress = s.FloatField(source="share_done", help_text="From 0 to 1.")

    class Meta(ListedJob.Meta):
        fields = [*ListedJob.Meta.fields, "progress"]


class JobFilter(Asked):
    course = Id(required=False)
    state = s.ChoiceField(api.State.values, required=False)


@routes.get("jobs/", query=JobFilter, lists=ListedJob)
def list_jobs(call: Call) -> Any:
    """List the jobs, newest first."""
    jobs = api.jobs_of(call.user).filter(parent=None, **call.query)
    return call.page(jobs.defer("checkpoint", "result").order_by("-pk"))


@routes.get(JOB, gives=Job)
def read_job(call: Call, job: api.Job) -> Any:
    """Read how a job stands."""
    return job


@routes.post(JOB + "cancel/", gives=Job)
def cancel_job(call: Call, job: api.Job) -> Any:
    """Cancel a job. One that is running stops when it next reports."""
    api.cancel(job)
    job.refresh_from_db()
    return job
