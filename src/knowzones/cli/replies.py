"""The options that stand in for the browser's preview."""

from collections.abc import Callable
from typing import Any

import click


def _answers(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    for text in given:
        if "=" not in text:
            raise click.BadParameter(f"{text!r} is not like KEY=VALUE")
    return dict(text.split("=", 1) for text in given)


def _by_file(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    return {text.rpartition("=")[0]: text.rpartition("=")[2] for text in given}


answer_option: Callable[[Any], Any] = click.option(
    "--answer",
    "answers",
    multiple=True,
    callback=_answers,
    metavar="KEY=VALUE",
    help="Reply to something that a file leaves open. `knowzones inspect` lists the keys.",
)


def file_option(name: str, help: str) -> Callable[[Any], Any]:
    return click.option(name, multiple=True, callback=_by_file, metavar="[FILE=]NAME", help=help)
