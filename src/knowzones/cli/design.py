"""`knowzones design`"""

from pathlib import Path
from typing import Any

import click

import knowzones
from knowzones.cli.paths import PATH, out_option
from knowzones.cli.progress import progress_bar


@click.command("design")
@click.option("--map", type=PATH, required=True, help="The concepts that each question tests.")
@click.option("--links", type=PATH, help="Which concepts are prerequisites of which.")
@click.option("--questions", type=int, metavar="N", help="Choose the best N questions of the map.")
@click.option(
    "--footprint", type=int, metavar="N", help="Choose few questions that reach N skills."
)
@out_option
def command(out: Path, **options: Any) -> None:
    """Find how much a draft exam would show, or choose its questions from a bank.

    The footprint is the number of skills on which a student who got everything right would be
    placed: verified, derived or potential. No marks are needed.

    \b
    Example:
      knowzones design --map bank.csv --links links.csv --questions 10 --out draft
    """
    with progress_bar() as progress:
        result = knowzones.design(**options, out=out, progress=progress)
    for notice in result.notices:
        click.echo(f"Note: {notice}", err=True)
    for choice in result.choices:
        click.echo(f"{choice.adds:>+5}  {choice.question}")
    click.echo(
        "Questions: {questions:,} of {bank:,}. Footprint: {footprint:,} of {skills:,} skills "
        "({verified:,} verified, {derived:,} derived, {potential:,} potential).".format(
            **result.summary
        )
    )
    click.echo(f"The tables are in {out}. Open {out / 'report.html'} for the report.")
