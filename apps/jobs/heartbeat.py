"""The line between a running job and its row."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from knowzones.engine.progress import Cancelled

from .limits import Allowance
from .models import Job, State
from .queueing import end

REPORT_EVERY = 0.25  # Seconds.
BEAT_EVERY = 2.0
GRACE = 3.0  # For a job past a limit to stop by itself.

log = logging.getLogger(__name__)


class Heartbeat:
    """Carries progress to the row and cancelling back, on a thread of its own.

    So `progress` touches no database, and costs next to nothing from any thread of the engine.
    """

    def __init__(
        self, claimed: QuerySet[Job], share: float, step: str, allowance: Allowance
    ) -> None:
        self._claimed, self._allowance = claimed, allowance
        self._wanted = claimed.filter(cancel_requested=False)
        self.latest = share, step
        self._unwanted = False

    def progress(self, share: float, step: str) -> None:
        self.latest = min(1.0, max(0.0, float(share))), step
        if self._unwanted:
            raise Cancelled

    @contextmanager
    def beating(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._beat_until, args=[stop], daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _beat_until(self, stop: threading.Event) -> None:
        reported, beat_at = self.latest, time.monotonic()
        while not stop.wait(REPORT_EVERY):
            share, step = latest = self.latest
            overrun = self._allowance.overrun()
            if not overrun and latest == reported and time.monotonic() - beat_at < BEAT_EVERY:
                continue
            try:
                self._allowance.charge()
                if overrun:
                    self._halt(overrun, stop)
                elif not self._wanted.update(share=share, step=step, seen_at=Now()):
                    self._unwanted = True
            except Error as error:
                log.warning("A job's heartbeat did not reach the database: %s", error)
                connection.close()
            reported, beat_at = latest, time.monotonic()
        connection.close()

    def _halt(self, cause: str, stop: threading.Event) -> None:
        end(self._claimed, State.FAILED, error=cause)
        self._unwanted = True
        if not stop.wait(GRACE):
            # Nothing else can stop a thread. Celery's pool or the supervisor starts a new process.
            log.warning("A job past its limit did not stop, so its worker will restart")
            os._exit(1)
