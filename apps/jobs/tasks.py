from celery import shared_task
from django.db import close_old_connections

from .broker import RUN_JOB
from .running import run


@shared_task(name=RUN_JOB)
def run_job(job_id: int) -> None:
    close_old_connections()  # The database may have restarted since the last job.
    run(job_id)
