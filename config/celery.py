"""The Celery app. It has one task, because a job's row says what is to be done."""

import os

from celery import Celery
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "knowzones.config.settings")

app = Celery("knowzones")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # For the web server's threads.
app.autodiscover_tasks(["knowzones.apps.jobs"])


@setup_logging.connect
def keep_our_logging(**_: object) -> None:
    """With no receiver, Celery adds handlers of its own, which would print errors' messages."""
