"""`knowzones search`"""

from typing import Any

import click

import knowzones
from knowzones.cli import practice_logs
from knowzones.cli.progress import progress_bar
from knowzones.engine.tracing.settings import CRITERIA, HOLDOUTS, STRATEGIES

ROWS_SHOWN = 8
INTERRUPTED = 130


@click.command("search")
@practice_logs.log_argument
@practice_logs.model_option
@click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="A column to split by, or a product such as student+level. Repeat it for each. Skill and "
    "student unless given.",
)
@click.option("--strategy", type=click.Choice(STRATEGIES), help="greedy unless given.")
@click.option("--criterion", type=click.Choice(CRITERIA), help="validation unless given.")
@click.option("--holdout", type=click.Choice(HOLDOUTS), help="sequence unless given.")
@click.option("--folds", type=int, metavar="K", help="Validate in K folds rather than once.")
@click.option("--beam", type=int, metavar="N", help="How many of the best greedy builds on: 2.")
@click.option("--seed", type=int, metavar="S", help="Of the random hold-outs: 0 unless given.")
@practice_logs.pairs_option(
    "--split", "splits", metavar="PARAMETER=SPLIT", help="Fix a parameter's split for the search."
)
@practice_logs.shared_options
def command(**options: Any) -> None:
    """Find how specific each parameter of a student model should be.

    Writes search.csv (every candidate), the winner's parameters.csv and curves.csv, summary.json
    and report.html. Ctrl-C stops the search and writes what was done.

    \b
    Example:
      knowzones search log.csv --by skill --by item --by student --out results
    """
    with progress_bar() as bar:

        def progress(share: float, step: str) -> None:
            if step.startswith("To fit"):  # It stays on the screen, and reaches a log file too.
                click.echo(step, err=True)
            bar(share, step)

        result = knowzones.search(**practice_logs.arguments(options), progress=progress)

    summary = result.summary
    for notice in summary["notices"]:
        click.echo(f"Note: {notice}", err=True)
    ending = "" if result.finished else " before the search was stopped"
    click.echo(f"Candidates fitted{ending}: {summary['candidates']:,}\n")
    click.secho(f"{'Rank':>4}{'Size':>8}{'BIC':>12}{'Validation':>12}  Splits", bold=True)
    for row in result.table.nsmallest(ROWS_SHOWN, "rank").to_dict("records"):
        figures = f"{row['size']:>8,}{row['bic']:>12,.0f}{row['validation']:>12.4f}"
        click.echo(f"{row['rank']:>4}{figures}  {row['description']}")
    click.echo()
    practice_logs.show_fit(summary["best"], summary["test"], options["out"])
    if not result.finished:
        raise click.exceptions.Exit(INTERRUPTED)
