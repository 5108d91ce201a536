"""`knowzones simulate`"""

from pathlib import Path
from typing import Any

import click

import knowzones
from knowzones.cli.paths import PATH, out_option
from knowzones.cli.progress import progress_bar
from knowzones.engine.actr.tally import RunLimits
from knowzones.phrases import counted

OUTCOMES_SHOWN = 20


@click.command("simulate", context_settings={"show_default": True})
@click.argument("model", type=PATH)
@click.option("--runs", default=10_000, metavar="N", help="How many times to run the model.")
@click.option("--seed", default=0, metavar="S", help="The same seed gives the same result.")
@click.option("--goal", metavar="CHUNK", help="The chunk to start from, in place of goal-focus.")
@click.option(
    "--outcome",
    default=["answer"],
    multiple=True,
    metavar="SLOT",
    help="The goal's slot that holds the answer. Repeat it for several.",
)
@click.option("--actr-version", type=click.Choice([5, 6, 7]), default=7, help="Whose rules apply.")
@click.option("--slot", multiple=True, metavar="SLOT=VALUE", help="A value for the starting goal.")
@click.option("--off", multiple=True, metavar="PRODUCTION", help="A production to switch off.")
@click.option(
    "--trace",
    type=int,
    is_flag=False,
    flag_value=1,
    metavar="[RUN]",
    help="Print the trace of the first run, or of this one, and write it as trace.txt.",
)
@click.option("--max-steps", default=RunLimits.steps, help="Productions fired in one run.")
@click.option("--max-time", default=RunLimits.seconds, help="Seconds of model time in one run.")
@click.option("--max-chunks", default=RunLimits.chunks, help="Chunks made in one run.")
@click.option("--threads", type=int, help="How many cores to use; all unless given.")
@out_option
def command(model: Path, out: Path, slot: tuple[str, ...], **options: Any) -> None:
    """Run an ACT-R model many times, and count its answers.

    MODEL is a file in ACT-R's Lisp syntax, which is read as data and never evaluated. Writes
    outcomes.csv, summary.json and report.html.

    \b
    Example:
      knowzones simulate recall.lisp --runs 100000 --out results
    """
    from knowzones.formats.actr import read_value

    if not all("=" in pair for pair in slot):
        raise click.BadParameter("write it as SLOT=VALUE", param_hint="--slot")
    slots = {name: read_value(value) for name, value in (pair.split("=", 1) for pair in slot)}
    with progress_bar() as progress:
        result = knowzones.simulate(model, slots=slots, **options, out=out, progress=progress)

    if options["trace"]:
        click.echo("".join(f"{event}\n" for event in result.trace(options["trace"])))
    for notice in result.notices:
        click.echo(f"Note: {notice}", err=True)
    summary = result.summary
    rows = summary["outcomes"][:OUTCOMES_SHOWN]
    width = max(7, *(len(row["outcome"]) for row in rows))
    runs = counted(summary["runs"], "run")
    click.echo(f"{runs} of {summary['model']} under the rules of ACT-R {summary['actr_version']}")
    click.secho(f"\n{'Outcome':<{width}}{'Runs':>13}{'Share':>9}{'Mean time':>12}", bold=True)
    for row in rows:
        figures = f"{row['count']:>13,}{row['proportion']:>9.2%}{row['mean_time']:>10.3f} s"
        click.echo(f"{row['outcome']:<{width}}{figures}")
    if rest := len(summary["outcomes"]) - len(rows):
        click.echo(f"and {rest:,} more")
    click.echo(f"\nThe table is in {out}. Open {out / 'report.html'} for the report.")
