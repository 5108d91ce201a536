"""`knowzones serve`: the whole web app from one command."""

import errno
import socket
from pathlib import Path

import click

from knowzones import InputError
from knowzones.engine.cores import usable_cores

from .install import data_dir_option, open_install

LOOPBACK = "127.0.0.1"


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="0 takes any free port.",
)
@data_dir_option
@click.option("--demo", is_flag=True, help="Add a simulated course to look around in.")
@click.option(
    "--research-workers",
    type=click.IntRange(min=1),
    default=min(usable_cores(), 4),
    help="How many candidates of a search are fitted at once.  [default: one a core, up to 4]",
)
def command(port: int, data_dir: Path | None, demo: bool, research_workers: int) -> None:
    """Run the whole web app on this computer, until Ctrl-C.

    It needs no other service. If DATABASE_URL and REDIS_URL are set, it uses that PostgreSQL
    database and runs Celery workers on that Redis.
    """
    with _listen(port) as listener:
        open_install(data_dir)
        from knowzones.config.server import serve

        serve(listener, demo=demo, research_workers=research_workers, say=click.echo)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else "not allowed"
        raise InputError(
            f"Cannot listen on port {port}: {cause}. Choose another with --port."
        ) from error
