"""`knowzones examples`"""

import shutil
from pathlib import Path

import click

from knowzones import InputError
from knowzones.cli.paths import PATH
from knowzones.examples import STUDIES


@click.command("examples")
@click.argument("folder", type=PATH)
def command(folder: Path) -> None:
    """Copy the example ACT-R studies into FOLDER, to run or to start your own from."""
    for name in STUDIES:
        if (folder / name).exists():
            raise InputError("this exists. Choose another folder", file=str(folder / name))
    for name, source in STUDIES.items():
        try:
            (folder / name).mkdir(parents=True)
            for file in source.iterdir():
                shutil.copyfile(file, folder / name / file.name)
        except OSError as error:
            raise InputError(f"cannot be written ({error.strerror})", file=str(folder)) from error
        click.echo(folder / name / "study.toml")
