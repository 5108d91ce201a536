import stat
from urllib.parse import urlsplit

import pytest

from tests.system.server import eventually, serving

pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    # With so long a lease, the sweeper cannot make up for a message that was never sent.
    folder = tmp_path_factory.mktemp("serve")
    with serving(folder, "--demo", KNOWZONES_JOB_LEASE_SECONDS="3600") as server:
        yield server


def test_the_first_start_makes_a_private_folder_and_key(server):
    assert server.get("/healthz") == "ok"
    assert stat.S_IMODE(server.data_dir.stat().st_mode) == 0o700
    files = [path for path in server.data_dir.iterdir() if path.is_file()]
    assert {stat.S_IMODE(path.stat().st_mode) for path in files} == {0o600}


def test_a_worker_infers_the_demos_zones(server):
    eventually(lambda: not server.rows("SELECT id FROM jobs_job WHERE ended_at IS NULL"))
    assert {"state": "done"} in server.rows("SELECT state FROM jobs_job WHERE queue = 'zones'")


def test_a_busy_port_is_named(server):
    port = urlsplit(server.url).port
    second = server.knowzones("serve", "--port", port)
    assert second.returncode == 2
    assert f"port {port}: another program is using it" in second.stderr


def test_a_data_folder_that_cannot_be_made_is_named(server):
    folder = server.folder / "serve.log" / "data"
    refused = server.knowzones("serve", "--port", 0, "--data-dir", folder)
    assert refused.returncode == 2
    assert f"{folder}: cannot be the data folder" in refused.stderr


def test_the_first_account_teaches_the_demo_and_a_restart_changes_nothing(server):
    assert "simulated" in server.sign_up().lower()
    server.stop()
    assert server.process.returncode == 0
    server.start("--demo")
    assert server.first_account_link is None
    assert "Sign out" in server.get("/")
    courses = server.evaluate("list(Course.objects.values_list('simulated', 'memberships__role'))")
    assert courses == [[True, "instructor"]]
