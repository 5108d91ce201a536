"""Files and folders on the command line."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

# Unchecked here, so that the command and the Python function refuse a file in the same words.
PATH = click.Path(path_type=Path, readable=False)

out_option: Callable[[Any], Any] = click.option(
    "--out", type=PATH, required=True, metavar="DIR", help="The folder for the results."
)
