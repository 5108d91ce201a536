"""`knowzones assess`"""

import atexit
import gc
from pathlib import Path
from typing import Any

import click

import knowzones
from knowzones.cli.paths import PATH, out_option
from knowzones.cli.progress import progress_bar
from knowzones.cli.replies import answer_option, file_option
from knowzones.engine.cores import keep_blas_to_one_thread
from knowzones.engine.zones.vocabulary import Zone
from knowzones.phrases import counted

# The library says what is wrong with a path, in the same words to the command and to Python.


def _prior(text: str) -> float | str:
    try:
        return "rate" if text.lower() == "rate" else float(text)
    except ValueError:
        raise ValueError(f"{text!r} is neither a number nor 'rate'") from None


@click.command("assess")
@click.option(
    "--marks",
    type=PATH,
    required=True,
    multiple=True,
    help="Each student's points on each question. Repeat it for several exams, oldest first.",
)
@click.option("--map", type=PATH, required=True, help="The concepts that each question tests.")
@click.option("--links", type=PATH, help="Which concepts are prerequisites of which.")
@click.option("--tags", type=PATH, help="Graders' verdicts on single skills.")
@click.option(
    "--method",
    type=click.Choice(["network", "published"]),
    help="How probabilities are computed: network, unless --prior or --error is given.",
)
@click.option(
    "--prior",
    type=_prior,
    metavar="P|rate",
    help="Published method: the probability of knowing a skill before any evidence (0.5).",
)
@click.option(
    "--error",
    type=float,
    metavar="E",
    help="Published method: the chance that an answer misleads, in place of its own rates.",
)
@click.option(
    "--predict",
    is_flag=True,
    help="Also write predictions.csv: the chance of a right answer in each blank cell.",
)
@answer_option
@file_option("--sheet", "The sheet that holds the marks, or another file's table.")
@file_option("--encoding", "For marks, or another file, not in UTF-8, UTF-16 or Windows-1252.")
@out_option
def command(out: Path, **options: Any) -> None:
    """Infer what each student knows from an exam's marks.

    Writes zones.csv (a zone, a probability and a reason for each student and skill), its totals by
    skill and by student, each question's guess and slip, summary.json and report.html.

    \b
    Example:
      knowzones assess --marks marks.csv --map map.csv --out results
    """
    given = {name: value for name, value in options.items() if value is not None}
    keep_blas_to_one_thread()
    # Importing pandas and Numba makes many objects and no garbage, and each sweep walks them all.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    with progress_bar() as progress:
        summary = knowzones.assess(**given, out=out, progress=progress).summary

    for notice in summary["notices"]:
        click.echo(f"Note: {notice}", err=True)
    sizes = [
        (summary[f"{noun}s"], noun) for noun in ("student", "question", "skill", "link", "tag")
    ]
    click.echo(", ".join(counted(n, noun) for n, noun in sizes if n))
    click.secho(f"\n{'Zone':<21}{'Cases':>11}{'Share':>8}{'Mean probability':>18}", bold=True)
    for code, zone in summary["zones"].items():
        if zone["count"]:
            figures = f"{zone['count']:>11,}{zone['share']:>8.1%}{zone['mean_probability']:>18.2f}"
            click.echo(f"{code:<6}{Zone[code].words:<15}{figures}")
    click.echo(f"\nThe tables are in {out}. Open {out / 'report.html'} for the report.")
