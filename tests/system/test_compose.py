import yaml

from knowzones.apps.jobs.api import Queue
from tests.system.server import CHECKOUT


def test_compose_has_a_worker_for_every_queue():
    services = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]
    commands = [service["command"] for service in services.values()]
    assert {words[3] for words in commands if "worker" in words} == set(Queue.values)
