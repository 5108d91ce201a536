"""A progress bar for whoever is watching the terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from knowzones.engine.progress import Progress, silent


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Draws on standard error and leaves no trace; a pipe or a log file gets nothing."""
    if not sys.stderr.isatty():
        yield silent
        return

    from rich import console, progress

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, step: bar.update(task, completed=share, description=step)
