"""docker-compose.yml without containers: each service's own command and environment, as a process.

Only addresses and folders differ. PostgreSQL and Redis are started here, on free ports.
"""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from tests.system.server import CHECKOUT, KNOWZONES, Server, eventually

POSTGRES = [*sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)]
PATH = os.pathsep.join([str(Path(sys.executable).parent), *POSTGRES, os.environ["PATH"]])
AVAILABLE = all(shutil.which(program, path=PATH) for program in ("initdb", "redis-server"))
DATABASE_OWNER = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
PUBLIC_HOST = "knowzones.example.edu"  # Only ever a header: requests go to loopback.


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


class Stack(Server):
    def __init__(self, folder, cluster, variables):
        self.cluster, self.processes = cluster, {}
        self.ports = {name: free_port() for name in ("web", "postgres", "redis")}
        secret = ("KNOWZONES_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")
        given = {name: secrets.token_hex(32) for name in secret} | variables
        given["KNOWZONES_URL"] = f"https://{PUBLIC_HOST}"
        for name in ("postgres", "redis"):
            given[f"{name.upper()}_ADDRESS"] = f"127.0.0.1:{self.ports[name]}"
        text = re.sub(
            r"\$\{(\w+):(?:-([^}]*)|\?[^}]*)\}",
            lambda found: given.get(found[1], found[2]),
            (CHECKOUT / "docker-compose.yml").read_text(),
        )
        self.services = yaml.safe_load(text)["services"]
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("KNOWZONES_", "DJANGO_", "PG"))
        }
        here = {
            "PATH": PATH,
            "PGPORT": self.ports["postgres"],
            "KNOWZONES_DATA_DIR": str(folder / "data"),
            "KNOWZONES_LISTEN": f"127.0.0.1:{self.ports['web']}",
        }
        environment = inherited | given | here | self.services["web"]["environment"]
        super().__init__(folder, KNOWZONES, environment)
        self.url = f"http://127.0.0.1:{self.ports['web']}"

    def up(self, name):
        local = {
            "postgres": ["-D", self.cluster / "data", "-h", "127.0.0.1", "-k", self.cluster],
            "redis": ["--bind", "127.0.0.1", "--port", self.ports["redis"], "--dir", self.folder],
        }
        with (self.folder / f"{name}.log").open("a") as log:
            self.processes[name] = subprocess.Popen(
                [*self.services[name]["command"], *local.get(name, [])],
                env=self.environment | self.services[name]["environment"],
                user=DATABASE_OWNER if name == "postgres" else None,
                cwd=self.cluster,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self.processes[name]

    def kill(self, name):
        process = self.processes.pop(name)
        if name == "postgres":  # As a crash, which its children follow and it must recover from.
            process.send_signal(signal.SIGQUIT)
        else:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def healthy(self, name):
        _, program, *arguments = self.services[name]["healthcheck"]["test"]
        port = ["-p", self.ports["redis"]] if name == "redis" else []
        environment = self.environment | self.services[name]["environment"]
        command = [program, *port, *arguments]
        return subprocess.run(command, env=environment, capture_output=True).returncode == 0

    def start_services(self):
        """With what the postgres image does on its first start."""
        (password := self.cluster / "password").write_text(self.environment["POSTGRES_PASSWORD"])
        initdb = ["initdb", self.cluster / "data", "--username=knowzones", f"--pwfile={password}"]
        initdb += ["--auth-host=scram-sha-256", "--auth-local=trust", "--no-sync"]
        initdb += ["--encoding=UTF8", "--locale=C.UTF-8"]
        options = {"env": self.environment, "cwd": "/", "check": True, "capture_output": True}
        subprocess.run(initdb, user=DATABASE_OWNER, **options)
        for name in ("postgres", "redis"):
            self.up(name)
            eventually(lambda name=name: self.healthy(name))
        subprocess.run(["createdb", "-h", self.cluster, "-U", "knowzones", "knowzones"], **options)

    def start_app(self):
        assert self.up("migrate").wait() == 0, self.output
        del self.processes["migrate"]
        for name in self.services.keys() - self.processes.keys() - {"migrate"}:
            self.up(name)
        eventually(lambda: self.healthy("web"), every=0.5)

    @property
    def output(self):
        return "\n".join(f"== {log.stem}\n{log.read_text()}" for log in self.folder.glob("*.log"))


@contextmanager
def composed(folder, **variables):
    """PostgreSQL and Redis, running and empty. `variables` stand for the file `.env`."""
    with tempfile.TemporaryDirectory(dir="/tmp") as cluster:
        if DATABASE_OWNER:
            shutil.chown(cluster, DATABASE_OWNER)
        stack = Stack(folder, Path(cluster), variables)
        try:
            stack.start_services()
            yield stack
        finally:
            for name in reversed(list(stack.processes)):
                stack.kill(name)
            print(stack.output)  # pytest shows it if the test failed.
