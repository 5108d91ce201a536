"""The Celery app. It has one task, because a job's row says what is to be done."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "knowzones.config.settings")

app = Celery("knowzones")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # For the web server's threads.
app.autodiscover_tasks(["knowzones.apps.jobs"])
