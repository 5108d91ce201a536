"""`knowzones compare`"""

from pathlib import Path

import click

import knowzones
from knowzones.cli.paths import PATH, out_option
from knowzones.cli.progress import progress_bar


@click.command("compare")
@click.argument("study", type=PATH)
@click.option("--seed", type=int, metavar="S", help="In place of the study's seed.")
@click.option("--threads", type=int, help="How many cores to use; all unless given.")
@out_option
def command(study: Path, seed: int | None, threads: int | None, out: Path) -> None:
    """Fit rival ACT-R models to data, and say which to believe.

    STUDY is a TOML file that names the models, the conditions and the data. Writes comparison.csv,
    the tables behind it, summary.json and report.html.

    \b
    Example:
      knowzones examples studies
      knowzones compare studies/fan/study.toml --out results
    """
    with progress_bar() as progress:
        result = knowzones.compare(study, seed=seed, threads=threads, out=out, progress=progress)

    summary = result.summary
    for notice in summary["notices"]:
        click.echo(f"Note: {notice}", err=True)
    click.echo(summary["title"] + " (simulated data)" * summary["simulated_data"])
    width = max(5, *result.table["model"].map(len))
    titles = f"{'Parameters':>12}{'Fitted':>8}{'r2':>8}{'RMSE':>9}{'BIC':>10}{'Behind':>9}"
    click.secho(f"\n{'Model':<{width}}{titles}", bold=True)
    for row in result.table.itertuples():
        fit = f"{row.r2:>8.3f}{row.rmse:>9.4f}{row.bic:>10.1f}{row.delta_bic:>9.1f}"
        figures = f"{row.parameters:>12}{row.fitted:>8}{fit.replace('nan', '  -')}"
        click.echo(f"{row.model:<{width}}{figures}")
    click.echo(f"\n{result.verdict}")
    click.echo(f"\nThe tables are in {out}. Open {out / 'report.html'} for the report.")
