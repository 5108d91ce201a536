"""`knowzones backup`: the whole install in one file."""

from datetime import datetime
from pathlib import Path

import click

from .install import data_dir_option, open_install


@click.command("backup")
@click.argument("file", type=click.Path(path_type=Path), default=".")
@data_dir_option
def command(file: Path, data_dir: Path | None) -> None:
    """Write everything, uploads and scans included, to a FILE that only you can read.

    Given a folder or nothing, it names the file by the time. The server may keep running.
    """
    if file.is_dir():
        file /= f"knowzones-{datetime.now():%Y%m%d-%H%M%S}.zip"
    open_install(data_dir)
    from knowzones.apps.backups.api import back_up

    click.echo(f"Backed up {back_up(file):,} rows to {file}")
