"""Choosing the install that a command works on."""

import os
from pathlib import Path

import click

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    envvar="KNOWZONES_DATA_DIR",
    help="Where the database and secret key are kept.  [default: your user data folder]",
)


def open_install(data_dir: Path | None) -> None:
    import django

    # Through the environment, so that workers get the same settings.
    os.environ["DJANGO_SETTINGS_MODULE"] = "knowzones.config.settings"
    if data_dir:
        os.environ["KNOWZONES_DATA_DIR"] = str(data_dir.absolute())
    django.setup()
