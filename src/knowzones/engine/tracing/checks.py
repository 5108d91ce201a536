"""Refuses what cannot give a sound fit, before any work, and says what was assumed."""

import math
from dataclasses import dataclass, replace

import numpy as np

from knowzones.errors import InputError

from .log import Log
from .models import BKT, DBN, MODELS, TRANSITIONS, Parameter
from .overlap import overlap_notices
from .practice import Practice, Rules
from .settings import TraceSettings
from .splits import Columns, Parameterization, completed, named_splits, split_text

ENOUGH_ROWS = 10  # To judge a group by.
HELP_NOTICE = (
    "Answers given with help are nearly all wrong, so the help flag gives the answer away. Help "
    "informs only learn and forget."
)


@dataclass(frozen=True, eq=False)
class Request:
    """A log and a parameterization that can be fitted to it."""

    practice: Practice
    splits: Parameterization
    notices: list[str]
    test: Practice | None


def check_trace(log: Log, settings: TraceSettings, test: Log | None = None) -> Request:
    practice, notices = check_log(log, settings)
    splits = completed(
        practice.model, named_splits(practice.model, settings.splits, log), ("skill",)
    )
    check_splits(practice, splits)
    if test is None:
        return Request(practice, splits, notices, None)
    tested = check_test(test, practice)
    return Request(practice, splits, notices + overlap_notices(practice, tested), tested)


def check_log(log: Log, settings: TraceSettings) -> tuple[Practice, list[str]]:
    """The log as the model reads it, and notices for the user."""
    model, limit, notices = MODELS[settings.model], settings.latency_limit, []
    if model.predicts_latency and log.latency is None:
        raise InputError(f"{model.name} needs a column “latency”", file=log.name)
    if limit is not None and not model.predicts_latency:
        raise InputError(f"a latency limit is for decomposition; {model.name} uses no latencies")
    if model is DBN and log.help is None and log.day is None:
        cause = "dbn needs a column “help” or a column “time” with dates. Without them, use bkt"
        raise InputError(cause, file=log.name)
    practice = Practice.of(log, Rules(model, limit))
    if not practice.observations:
        what = (
            "a latency" + " below the limit" * bool(limit)
            if model.predicts_latency
            else "an answer"
        )
        raise InputError(f"no row has {what}", file=log.name)

    if model is DBN or model.predicts_latency:
        if log.help is None:
            notices.append("There is no column “help”, so every encounter counts as not helped.")
        if log.day is None:
            notices.append("There are no dates, so every encounter after the first is massed.")
    rules = practice.rules
    if model is DBN and log.help is not None:
        answered = log.help[practice.rows][practice.observed].any()
        telling = answered and gives_answer_away(practice, "help")
        notices += [HELP_NOTICE] if telling else []
        rules = replace(rules, help_informs_answers=bool(answered and not telling))
    if model.predicts_latency:
        notices += _latency_notices(practice)
        if log.length is None or np.isnan(log.length).all():
            notices.append("There is no column “length”, so L is not estimated.")
        else:
            rules = replace(rules, usual_length=float(np.nanmean(log.length)))
            if blank := np.count_nonzero(np.isnan(log.length)):
                notices.append(f"Rows with no length, which take the mean length: {blank:,}.")
    return replace(practice, rules=rules), notices


def check_columns_of(log: Log, like: Practice) -> None:
    """Without a column that the model was fitted with, predictions would be quietly wrong."""
    used = {"help": "help", "day": "time"} if like.model is not BKT else {}
    used |= {"length": "length"} if like.model.predicts_latency else {}
    for field, column in used.items():
        if getattr(log, field) is None and getattr(like.log, field) is not None:
            cause = f"there is no column “{column}”, which the model was fitted with"
            raise InputError(cause, file=log.name)


def check_test(log: Log, like: Practice) -> Practice:
    """A second log, to be scored under the rules of the first."""
    check_columns_of(log, like)
    practice = Practice.of(log, like.rules)
    if not practice.observations:
        what = "a latency" if like.model.predicts_latency else "an answer"
        raise InputError(f"no row has {what} to test the predictions against", file=log.name)
    return practice


def check_splits(practice: Practice, splits: Parameterization) -> None:
    checked = set()
    for parameter in practice.model.parameters:
        split = splits.get(parameter.name)
        if isinstance(split, tuple) and (key := (split, sees_own_row(parameter))) not in checked:
            checked.add(key)
            check_columns(practice, split, own_row=sees_own_row(parameter))


def sees_own_row(parameter: Parameter) -> bool:
    """Whether a row is predicted from its own group's value, rather than only later rows."""
    return parameter.role not in TRANSITIONS


def check_columns(practice: Practice, columns: Columns, *, own_row: bool) -> None:
    name, groups = split_text(columns), observed_groups(practice, columns)
    if columns != ("skill",) and groups > max(1, 0.8 * practice.observations):
        raise InputError(
            f"splitting by “{name}” leaves about one row in each group ({groups:,} groups for "
            f"{practice.observations:,} rows), which is too little to estimate anything. Choose a "
            "coarser column, or bin this one",
            file=practice.log.name,
        )
    for column in columns if own_row else ():
        if gives_answer_away(practice, column):
            remedy = (
                "" if practice.model.predicts_latency else ". It can split only learn and forget"
            )
            cause = f"the column “{column}” gives away the answer that is to be predicted{remedy}"
            raise InputError(cause, file=practice.log.name)


def observed_groups(practice: Practice, columns: Columns) -> int:
    return int(np.count_nonzero(np.bincount(practice.grouping(columns).of_row[practice.observed])))


def gives_answer_away(practice: Practice, column: str) -> bool:
    """Whether a row's own group all but settles its outcome, as a count of hints does."""
    if column in ("student", "skill"):
        return False
    group = practice.grouping((column,)).of_row[practice.observed]
    outcome = practice.outcome[practice.observed]
    if practice.model.predicts_latency:
        # Bins of the latency itself: in order of latency, each group comes in one unbroken run.
        runs = 1 + np.count_nonzero(np.diff(group[outcome.argsort()]))
        least = 2 if column.lower() == "latency" else 3
        return bool(least <= runs == len(np.unique(group)) and len(group) >= 3 * ENOUGH_ROWS)

    rows, right = np.bincount(group), np.bincount(group, outcome)
    wrong, overall = rows - right, float(outcome.mean())
    if min(right.sum(), wrong.sum()) < ENOUGH_ROWS:
        return False
    if column == "help" and len(rows) == 2 and rows[1] >= ENOUGH_ROWS:
        return bool(right[1] / rows[1] <= min(0.1, overall / 4))
    pure = (right == 0) | (wrong == 0)
    if (wrong * (rows > 1) * pure).sum() > 0.9 * wrong.sum():  # As the text of the answer does.
        return True
    hopeless = (rows >= ENOUGH_ROWS) & (right <= min(0.05, overall / 8) * rows)
    certain = (rows >= ENOUGH_ROWS) & (wrong <= min(0.02, (1 - overall) / 15) * rows)
    return bool(
        wrong[hopeless].sum() > 0.2 * wrong.sum() or right[certain].sum() > 0.8 * right.sum()
    )


def time_out(latencies: np.ndarray) -> float | None:
    """The value at which latencies pile up near the top, if they do."""
    ordered = np.sort(latencies)
    top = ordered[len(ordered) * 3 // 4 :]
    piles = ordered.searchsorted(top * 1.01, "right") - ordered.searchsorted(top)
    start, pile = float(top[piles.argmax()]), int(piles.max())
    first = int(ordered.searchsorted(start))
    below = first - ordered.searchsorted(min(0.95 * start, ordered[max(first - 1, 0)]))
    above = len(ordered) - first - pile
    if pile < max(ENOUGH_ROWS, 0.02 * len(ordered), 1.5 * below, 2 * above) or not first:
        return None
    middle = float(ordered[first + pile // 2])  # The pile's first value may be a real latency.
    unit = 10 ** (math.floor(math.log10(middle)) - 2)
    return round(math.floor(middle / unit + 1e-3) * unit, 6)


def _latency_notices(practice: Practice) -> list[str]:
    limit, latencies = practice.rules.latency_limit, practice.outcome[practice.observed]
    if limit is not None and practice.log.latency is not None:
        late = np.count_nonzero(practice.log.latency >= limit)
        return [f"Latencies of {limit:g} s or more count as practice and are not fitted: {late:,}."]
    if (pile := time_out(latencies)) is None:
        return []
    return [
        f"Latencies pile up at {pile:g} s ({np.mean(latencies >= pile):.0%} are there or above), "
        f"which looks like a time-out. If it is one, set a latency limit of {pile:g}."
    ]
