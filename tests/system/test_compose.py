"""What docker-compose.yml says. test_failures.py runs its commands."""

import subprocess
import sys

import pytest
import yaml

from knowzones.apps.jobs.api import Queue
from tests.system.server import CHECKOUT

FILE = CHECKOUT / "docker-compose.yml"
SERVICES = yaml.safe_load(FILE.read_text())["services"]


@pytest.mark.parametrize(("key", "status"), [("read_only", 0), ("readonly", 1)])
def test_it_meets_the_specification_and_a_misspelt_key_would_not(key, status, tmp_path):
    (copy := tmp_path / FILE.name).write_text(FILE.read_text().replace("read_only", key))
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "compose-spec", copy]
    done = subprocess.run(check, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr


def test_every_queue_has_a_worker():
    commands = [service["command"] for service in SERVICES.values()]
    assert {words[3] for words in commands if "worker" in words} == set(Queue.values)


def test_every_service_has_a_memory_limit():
    assert [name for name, service in SERVICES.items() if "mem_limit" not in service] == []
