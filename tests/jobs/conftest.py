from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from knowzones.apps.jobs import api as jobs
from knowzones.apps.jobs.kinds import KINDS
from knowzones.apps.jobs.sweeping import sweep


@pytest.fixture
def kind():
    """Register a kind of job for one test."""

    def register(work=lambda job, progress: None, name="test", **options):
        jobs.register(name, work, queue=jobs.Queue.RESEARCH, **options)
        return name

    with patch.dict(KINDS):
        yield register


@pytest.fixture
def sweep_later():
    """Sweep as if every job had been silent for an hour."""

    def later():
        jobs.Job.objects.update(seen_at=timezone.now() - timedelta(hours=1))
        sweep()

    return later
