"""The real `knowzones serve`, as a process, for tests to use.

It runs on SQLite, or on PostgreSQL, Redis and Celery where DATABASE_URL and REDIS_URL are set. Then
it gets a database of its own, and with that its own queues, which are named after the database.
"""

import json
import os
import re
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psycopg2
from redis import Redis

CHECKOUT = Path(__file__).resolve().parents[2]
KNOWZONES = Path(sys.executable).with_name("knowzones")
# The variables that give a server the jobs in drills/.
DRILLS = {
    "KNOWZONES_EXTRA_APPS": "drills",
    "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")]),
}


def eventually(condition, seconds=90, every=0.05):
    """Wait until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(every)
    return value


class Server:
    def __init__(self, folder, program, environment):
        self.folder, self.program, self.environment = folder, program, environment
        self.data_dir = folder / "data"
        self.process = None
        self._visitor = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def start(self, *options):
        with (self.folder / "serve.log").open("w") as log:
            self.process = subprocess.Popen(
                [self.program, "serve", "--port", "0", "--data-dir", self.data_dir, *options],
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env=self.environment,
            )
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.url = re.search(r"running at (\S+)/ ", self.output)[1]

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(30)

    @property
    def output(self):
        return (self.folder / "serve.log").read_text()

    @property
    def first_account_link(self):
        found = re.search(r"one-time link: (\S+)", self.output)
        return found and found[1]

    def get(self, path, form=None):
        """The body of a page, for one visitor who keeps cookies. An error status raises."""
        data = form and urlencode(form).encode()
        with self._visitor.open(self.url + path, data, timeout=60) as response:
            return response.read().decode()

    def sign_up(self, email="ada@example.edu", password="correct horse battery"):
        """Create the first account from the printed link, and return the page that follows."""
        path = urlsplit(self.first_account_link).path
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(path))[1]
        account = {"name": "Ada", "email": email, "password1": password, "password2": password}
        return self.get(path, {"csrfmiddlewaretoken": token, **account})

    def knowzones(self, *arguments):
        """Run another command on the same install and data."""
        return subprocess.run(
            [self.program, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment | {"KNOWZONES_DATA_DIR": str(self.data_dir)},
            capture_output=True,
            text=True,
            timeout=900,
        )

    def evaluate(self, expression):
        """The JSON value of an expression that may use every model, and `jobs`."""
        code = f"import json, knowzones.apps.jobs.api as jobs; print(json.dumps({expression}))"
        done = self.knowzones("manage", "shell", "--verbosity", "0", "--command", code)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def rows(self, sql):
        """Query the server's database. This is quick enough to poll."""
        url = self.environment.get("DATABASE_URL")
        file = self.data_dir / "knowzones.sqlite3"
        with closing(psycopg2.connect(url) if url else sqlite3.connect(file)) as database:
            cursor = database.cursor()
            cursor.execute(sql)
            names = [column[0] for column in cursor.description]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


@contextmanager
def serving(folder, *options, program=KNOWZONES, **variables):
    """Serve from the empty `folder`, with these command-line options and environment variables."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("KNOWZONES_", "DJANGO_"))
    }
    with _own_database() as database:
        server = Server(folder, program, inherited | database | variables)
        try:
            server.start(*options)
            yield server
        finally:
            server.stop()
            print(server.output)  # pytest shows it if the test failed.


@contextmanager
def _own_database():
    url = os.environ.get("DATABASE_URL")
    if not url:
        yield {}
        return
    name = f"knowzones_{uuid.uuid4().hex}"
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        try:
            yield {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")
            if os.environ.get("REDIS_URL"):
                with Redis.from_url(os.environ["REDIS_URL"]) as redis:
                    for key in redis.scan_iter(f"knowzones:{name}:*"):
                        redis.delete(key)
