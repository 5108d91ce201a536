"""Keeping the background processes alive for exactly as long as the server is."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from django.core.management import execute_from_command_line

RESTART_AFTER = 1.0  # Seconds.

log = logging.getLogger(__name__)


@contextmanager
def supervising(commands: Sequence[Sequence[str]]) -> Iterator[None]:
    """Run each management command in a process of its own, and start it again if it stops."""
    stop = threading.Event()
    threads = [threading.Thread(target=_keep_running, args=[c, stop]) for c in commands]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _keep_running(command: Sequence[str], stop: threading.Event) -> None:
    # -P keeps the user's working folder off the import path.
    arguments = [sys.executable, "-P", "-m", __name__, *command]
    while not stop.is_set():
        with subprocess.Popen(arguments, stdin=subprocess.PIPE, start_new_session=True) as child:
            while child.poll() is None and not stop.wait(0.2):
                pass
            _kill_group(child.pid)
        if not stop.is_set():
            name = " ".join(command)
            log.warning("The %s stopped (status %s) and will restart", name, child.returncode)
            stop.wait(RESTART_AFTER)


def _kill_group(leader: int) -> None:
    """End a child along with Celery's pool. Jobs are built to survive this."""
    with suppress(OSError):  # It has gone already.
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _die_with_server() -> None:
    # The server never writes to this pipe, and the system closes it however the server ends.
    os.read(sys.stdin.fileno(), 1)
    _kill_group(os.getpid())


if __name__ == "__main__":
    threading.Thread(target=_die_with_server, daemon=True).start()
    execute_from_command_line()
