"""The options and the summary that `trace` and `search` share."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from knowzones.cli.paths import PATH, out_option
from knowzones.engine.tracing.models import MODELS

SCORES = {
    "auc": "AUC {:.4f}",
    "log_loss": "log-loss {:.4f}",
    "rmse": "RMSE {:.4f}",
    "baseline_rmse": "RMSE of the mean {:.4f}",
    "accuracy": "accuracy {:.1%}",
    "majority": "majority {:.1%}",
}


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{text!r} has no equals sign")
    return name.strip(), value.strip()


def _bins(text: str) -> tuple[str, int | list[float]]:
    name, value = _pair(text)
    try:
        return name, int(value) if value.isdigit() else [float(c) for c in value.split(",") if c]
    except ValueError:
        raise ValueError(f"{value!r} is neither a number of bins nor values to cut at") from None


def _as_dict(ctx: click.Context, option: click.Parameter, pairs: Any) -> dict[str, Any] | None:
    if len(dict(pairs)) < len(pairs):
        raise click.BadParameter("the same name is given twice")
    return dict(pairs) or None


def pairs_option(*names: str, metavar: str, help: str, parse: Any = _pair) -> Callable[..., Any]:
    return click.option(
        *names, type=parse, multiple=True, callback=_as_dict, metavar=metavar, help=help
    )


log_argument = click.argument("log", type=PATH)
model_option = click.option("--model", type=click.Choice(list(MODELS)), help="bkt unless given.")
OPTIONS = [
    click.option("--unbounded", is_flag=True, help="Let guess and slip go above 0.5."),
    click.option(
        "--latency-limit",
        type=float,
        metavar="SECONDS",
        help="Latencies this long or longer count as practice, and are not fitted.",
    ),
    click.option("--test", type=PATH, metavar="LOG", help="A second log to score predictions on."),
    pairs_option(
        "--column",
        "columns",
        metavar="ROLE=HEADER",
        help="The column of student, skill, correct, time, help, latency, length or step.",
    ),
    click.option(
        "--attributes",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="A table of students or of skills, whose columns can then be split by.",
    ),
    pairs_option(
        "--bin",
        "bins",
        parse=_bins,
        metavar="COLUMN=N|A,B",
        help="Divide a numeric column into N equally full bins, or at the values given.",
    ),
    click.option("--skill-model", metavar="NAME", help="Which of a DataShop export's to use."),
    click.option(
        "--dates", type=click.Choice(["day", "month"]), help="What 01/02/2024 starts with."
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--encoding", metavar="NAME", help="The encoding of a text file."),
    click.option("--threads", type=int, metavar="N", help="One for each core unless given."),
    out_option,
]


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def arguments(options: Mapping[str, Any]) -> dict[str, Any]:
    """As the Python function takes them, leaving it the defaults."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    return {"bounded": not given.pop("unbounded"), **given}


def show_fit(fit: Mapping[str, Any], test: Mapping[str, Any] | None, out: Path) -> None:
    click.secho(f"{fit['model']}: {fit['description']}", bold=True)
    sizes = (fit[name] for name in ("observations", "students", "skills", "size"))
    click.echo("Observations {:,}, students {:,}, skills {:,}, free values {:,}".format(*sizes))
    figures = (fit[name] for name in ("log_likelihood", "aic", "bic"))
    click.echo("Log-likelihood {:,.1f}, AIC {:,.1f}, BIC {:,.1f}".format(*figures))
    if test:
        scores = [form.format(test[n]) for n, form in SCORES.items() if test.get(n) is not None]
        click.echo(f"On {test['rows']:,} test rows: {', '.join(scores)}")
    click.echo(f"\nThe tables are in {out}. Open {out / 'report.html'} for the report.")
