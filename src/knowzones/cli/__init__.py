"""The `knowzones` command. Each subcommand is the `command` of the module with its name."""

from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from knowzones import InputError, __version__

# The summaries stand here so that `--help` lists every command without importing any.
COMMANDS = {
    "serve": "Run the whole web app on this computer.",
    "assess": "Infer what each student knows from an exam's marks.",
    "design": "Find how much a draft exam would show, or choose its questions.",
    "trace": "Fit a student model to a practice log.",
    "search": "Find how specific each parameter of a student model should be.",
    "simulate": "Run an ACT-R model many times, and count its answers.",
    "compare": "Fit rival ACT-R models to data, and say which to believe.",
    "examples": "Copy the example ACT-R studies into a folder.",
    "inspect": "Show what would be read from a file.",
    "backup": "Write the whole install to one file.",
    "restore": "Fill an empty install from a backup.",
    "manage": "Run a Django management command.",
}


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and (close := get_close_matches(args[0], COMMANDS, 1)):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from error


@click.group("knowzones", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="knowzones %(version)s")
def main() -> None:
    """What each student knows, and which model of learning to believe."""
