"""`knowzones restore`: a backup into an empty install."""

from pathlib import Path

import click

from .install import data_dir_option, open_install


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_dir_option
def command(file: Path, data_dir: Path | None) -> None:
    """Fill an empty install from a backup FILE of this release or an earlier one.

    With DATABASE_URL set it fills that PostgreSQL database, whichever kind the backup came from.
    """
    open_install(data_dir)
    from knowzones.apps.backups.api import restore

    click.echo(f"Restored {restore(file):,} rows from {file}")
