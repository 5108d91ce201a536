"""The Django project: settings, URLs, Celery and WSGI."""

# Whichever process submits a job must send its message through this Celery app.
from .celery import app as celery_app

__all__ = ["celery_app"]
