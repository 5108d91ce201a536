"""Jobs on real workers: polling ones, or Celery's where REDIS_URL is set."""

import json
import os
import signal
import subprocess

import pytest

from tests.system.server import DRILLS, eventually, serving

pytestmark = pytest.mark.system
ONE_WORKER = "--research-workers=1"  # So that the tests know which child is running.


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(
        tmp_path_factory.mktemp("workers"),
        ONE_WORKER,
        KNOWZONES_JOB_LEASE_SECONDS="6",
        **DRILLS,
    ) as server:
        yield server


@pytest.fixture
def gate(tmp_path):
    """Held jobs run until this file exists."""
    yield tmp_path / "gate"
    (tmp_path / "gate").touch()


def submit(server, kind, **params):
    return server.evaluate(f"jobs.submit({kind!r}, {params!r}).pk")


def reaching(server, condition):
    return eventually(lambda: server.rows(f"SELECT * FROM jobs_job WHERE {condition}"))[0]


def ended(server, job):
    return reaching(server, f"id = {job} AND ended_at IS NOT NULL")


def reporting(server, which):
    return reaching(server, f"{which} AND state = 'running' AND step != ''")


def result_of(server, job):
    ended(server, job)
    query = f"SELECT CAST(result AS TEXT) AS result FROM jobs_job WHERE id = {job}"
    return json.loads(server.rows(query)[0]["result"])


def test_a_long_job_reports_holds_up_no_zones_and_can_be_cancelled(server, gate):
    job = submit(server, "hold", gate=str(gate))
    assert reporting(server, f"id = {job}")["share"] == 0.5
    assert ended(server, submit(server, "quick"))["state"] == "done"
    server.evaluate(f"jobs.cancel(Job.objects.get(pk={job}))")
    assert ended(server, job)["state"] == "cancelled"


def test_a_worker_warms_up_its_own_kinds_only(server):
    assert eventually(lambda: result_of(server, submit(server, "warmed"))) == ["hold"]
    assert result_of(server, submit(server, "quick")) == []


def test_a_killed_worker_costs_one_child(server, gate, tmp_path):
    parts = [{"gate": str(tmp_path), "value": 1}, {"gate": str(gate), "value": 20}]
    job = submit(server, "add up", parts=parts)
    os.kill(int(reporting(server, f"parent_id = {job}")["step"]), signal.SIGKILL)
    gate.touch()
    assert result_of(server, job) == 21
    children = server.rows(f"SELECT attempt FROM jobs_job WHERE parent_id = {job} ORDER BY id")
    assert [child["attempt"] for child in children] == [1, 2]


def test_a_job_survives_the_killing_of_the_whole_server(server, gate):
    job = submit(server, "hold", gate=str(gate), value=7)
    reporting(server, f"id = {job}")
    family = descendants(server.process.pid)
    assert len(family) >= 3
    server.process.kill()
    server.process.wait()
    eventually(lambda: not family & processes().keys())
    gate.touch()
    server.start(ONE_WORKER)
    assert result_of(server, job) == 7


def test_cancelling_reaches_running_and_queued_children(server, gate):
    job = submit(server, "add up", parts=[{"gate": str(gate)}] * 3)
    running = reporting(server, f"parent_id = {job}")
    server.evaluate(f"jobs.cancel(Job.objects.get(pk={job}))")
    ended(server, running["id"])
    states = server.rows(f"SELECT state FROM jobs_job WHERE {job} IN (id, parent_id)")
    assert states == [{"state": "cancelled"}] * 4


def test_a_job_whose_message_was_lost_still_runs(server):
    job = server.evaluate("Job.objects.create(kind='quick', queue='zones').pk")
    assert ended(server, job)["state"] == "done"


def processes():
    """The parent of each live process."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    rows = map(str.split, listing.splitlines())
    return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}


def descendants(ancestor):
    children = {pid for pid, parent in processes().items() if parent == ancestor}
    return children.union(*map(descendants, children))
