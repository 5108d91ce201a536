"""What `knowzones serve` runs: the schema, the workers, the sweeper and the web server."""

import signal
import socket
from collections.abc import Callable

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from knowzones.apps.courses.api import first_account_link
from knowzones.apps.jobs.api import Queue
from waitress import create_server

from knowzones.errors import InputError

from .supervisor import supervising
from .wsgi import application

BACKGROUND = [*(["worker", queue] for queue in Queue.values), ["sweeper"]]


def serve(
    listener: socket.socket, *, demo: bool, research_workers: int, say: Callable[[str], None]
) -> None:
    """Answer on `listener` until interrupted or terminated."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    _migrate()
    with supervising(BACKGROUND + [["worker", Queue.RESEARCH.value]] * (research_workers - 1)):
        if demo:
            from knowzones.apps.demo.api import ensure_demo

            ensure_demo()
        server = create_server(application, sockets=[listener], threads=8, ident="KnowZones")
        address = "http://{}:{}".format(*listener.getsockname())
        say(f"Data folder: {settings.DATA_DIR}")
        if link := first_account_link():
            say(f"Create the first account with this one-time link: {address}{link}")
        say(f"KnowZones is running at {address}/ (Ctrl-C stops it)")
        connection.close()
        server.run()


def _migrate() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise InputError(f"Cannot open the database: {str(error).strip()}") from error
    call_command("migrate", interactive=False, verbosity=0)
