"""What `knowzones serve` runs: the schema, the workers, the sweeper and the web server."""

import signal
import socket
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection
from waitress import create_server

from knowzones.apps.backups.api import upgrade
from knowzones.apps.courses.api import first_account_link
from knowzones.apps.jobs.api import Queue

from .supervisor import supervising
from .wsgi import application

BACKGROUND = [*(["worker", queue] for queue in Queue.values), ["sweeper"]]


def serve(
    listener: socket.socket, *, demo: bool, research_workers: int, say: Callable[[str], None]
) -> None:
    """Answer on `listener` until interrupted or terminated."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    upgrade(say)
    with supervising(BACKGROUND + [["worker", Queue.RESEARCH.value]] * (research_workers - 1)):
        if demo:
            from knowzones.apps.demo.api import ensure_demo

            ensure_demo()
        server = web_server(sockets=[listener])
        address = "http://{}:{}".format(*listener.getsockname())
        public = settings.PUBLIC_URL or address
        say(f"Data folder: {settings.DATA_DIR}")
        if link := first_account_link():
            say(f"Create the first account with this one-time link: {public}{link}")
        say(f"KnowZones is running at {address}/ (Ctrl-C stops it)")
        connection.close()
        server.run()


def web_server(**where: Any) -> Any:
    """Waitress, on the given `sockets` or `listen` address."""
    if settings.PUBLIC_URL:
        where |= {
            "url_scheme": urlsplit(settings.PUBLIC_URL).scheme,
            "trusted_proxy": settings.TRUSTED_PROXY,
            "trusted_proxy_count": settings.PROXY_COUNT,
            "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
        }
    return create_server(application, threads=8, ident="KnowZones", **where)
