"""How a long computation reports to whoever started it, and is stopped by them."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done and a few words on the step. It may raise `Cancelled`."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the computation that called it."""


def silent(share: float, step: str) -> None:
    """The callback of a caller who is not watching."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The callback for a step that takes the whole from the share `start` to `end`."""
    return lambda share, step: progress(start + share * (end - start), step)
