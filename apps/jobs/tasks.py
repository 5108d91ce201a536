from celery import shared_task

from .broker import RUN_JOB
from .running import run


@shared_task(name=RUN_JOB)
def run_job(job_id: int) -> None:
    run(job_id)
