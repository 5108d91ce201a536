"""The Django project: settings, URLs, Celery and WSGI."""

from knowzones.engine.cores import keep_blas_to_one_thread

# Whichever process submits a job must send its message through this Celery app.
from .celery import app as celery_app

__all__ = ["celery_app"]

keep_blas_to_one_thread()
