"""Limits on real workers: polling ones, or Celery's where REDIS_URL is set."""

import pytest

from tests.system.server import DRILLS, serving
from tests.system.test_workers import ended

pytestmark = pytest.mark.system


# One limit at a time: on a busy machine, taking the memory can outlast a short time limit.
@pytest.mark.parametrize(
    ("kind", "limit", "says"),
    [
        ("swell", {"KNOWZONES_JOB_MEGABYTES": "100"}, "100 MB of memory"),
        ("hold", {"KNOWZONES_JOB_MINUTES": "0.05"}, "0.05 minutes of work"),
    ],
)
def test_a_job_past_a_limit_ends_and_its_worker_goes_on(tmp_path, kind, limit, says):
    with serving(
        tmp_path,
        "--research-workers=1",
        **DRILLS,
        **limit,
    ) as server:
        owner = server.evaluate("User.objects.create_user('r@example.edu', 'R').pk")

        def outcome(kind, **params):
            call = f"jobs.submit({kind!r}, {params!r}, owner=User.objects.get(pk={owner})).pk"
            return ended(server, server.evaluate(call))

        assert says in outcome(kind, megabytes=200, gate=str(tmp_path / "shut"))["error"]
        assert outcome("hold", gate=str(tmp_path))["state"] == "done"
