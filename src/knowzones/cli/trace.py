"""`knowzones trace`"""

from typing import Any

import click

import knowzones
from knowzones.cli import practice_logs
from knowzones.cli.progress import progress_bar


@click.command("trace")
@practice_logs.log_argument
@practice_logs.model_option
@practice_logs.pairs_option(
    "--split",
    "splits",
    metavar="PARAMETER=SPLIT",
    help="none, a constant, a column or a product such as student+level. The parameter 'all' sets "
    "the rest, and is split by skill unless given.",
)
@practice_logs.shared_options
def command(**options: Any) -> None:
    """Fit a student model to a practice log.

    Writes parameters.csv, curves.csv, summary.json and report.html; with --test, predictions.csv.

    \b
    Example:
      knowzones trace log.csv --split guess=item --split forget=none --out results
    """
    with progress_bar() as progress:
        summary = knowzones.trace(**practice_logs.arguments(options), progress=progress).summary
    for notice in summary["notices"]:
        click.echo(f"Note: {notice}", err=True)
    practice_logs.show_fit(summary, summary["test"], options["out"])
