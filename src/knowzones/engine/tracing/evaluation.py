"""Fits and scores a search's candidates: one alone, or a whole search on threads."""

import math
from base64 import b64decode, b64encode
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import numpy as np

from knowzones.engine.progress import Cancelled, Progress, silent
from knowzones.engine.statistics.criteria import gaussian_log_likelihood

from .describing import traced
from .fitting import Fit, fit, fit_predictor, score
from .plan import Plan
from .predictor import Effects
from .results import Findings, merit, ranked
from .search import Json, Search
from .splits import Parameterization, describe, parse_split

# What each column of a split, and each freed constant, must gain in held-out log-likelihood. Among
# hundreds of candidates some idle split always gains a little by chance, but seldom this much.
PRICE = math.log(50)


def evaluate(plan: Plan, task: Mapping[str, Any], threads: int = 1) -> Json:
    """A `row` of the table, and the `fit` that this candidate's children start from."""
    splits, settings = _splits(plan, task), plan.settings
    packed = task["start"] or [None] * len(plan.folds)
    starts = [None if fold is None else _unpack(fold) for fold in packed]
    predictors = [
        fit_predictor(kept, splits, settings.bounded, start)
        for (kept, _), start in zip(plan.folds, starts, strict=True)
    ]
    folds = [score(one, held) for one, (_, held) in zip(predictors, plan.folds, strict=True)]
    counts = [fold["rows"] for fold in folds]
    if plan.model.predicts_latency:
        error = sum(fold["rows"] * fold["rmse"] ** 2 for fold in folds)
        loss, surprise = (
            math.sqrt(error / sum(counts)),
            -gaussian_log_likelihood(error, sum(counts)),
        )
    else:
        surprise = sum(fold["rows"] * fold["log_loss"] for fold in folds)
        loss = surprise / sum(counts)

    start = predictors[0].effects_in(plan.training) if task["start"] else None
    whole = fit(plan.training, splits, settings.bounded, start, threads=threads)
    criteria = {"aic": whole.aic, "bic": whole.bic}
    validation = surprise + PRICE * _choices_made(plan, splits)
    texts = {name: task["splits"][name] for name in plan.model.names}
    row = {
        "number": task["number"],
        "parent": task["parent"],
        "splits": texts,
        "description": describe({p.name: texts[p.name] for p in plan.informed}),
        "size": whole.size,
        "log_likelihood": whole.log_likelihood,
        **criteria,
        "validation": loss,
        "criterion": criteria.get(settings.criterion, validation),
        **score(whole.predictor, plan.test),
    }
    return {"row": row, "fit": [_pack(one.effects) for one in predictors]}


def run(search: Search, threads: int, progress: Progress = silent) -> None:
    """Carry the search on to its end. If `progress` raises, it keeps what was done."""
    with ThreadPoolExecutor(threads) as pool:
        try:
            while tasks := search.propose():
                futures = [pool.submit(evaluate, search.plan, task) for task in tasks]
                for future in as_completed(futures):
                    search.tell([future.result()])
                    progress(search.share, f"Fitted {search.done:,} candidates")
        finally:
            pool.shutdown(cancel_futures=True)


def refit(search: Search, threads: int = 1) -> Fit:
    """The best so far on the whole log, just as `trace` would fit it."""
    if not search.done:
        raise Cancelled
    plan = search.plan
    splits = _splits(plan, min(search.rows, key=merit))
    return fit(plan.whole, splits, plan.settings.bounded, threads=threads)


def conclude(search: Search, winner: Fit | None = None) -> Findings:
    """Also of a search that was stopped. Raises `Cancelled` if no candidate was fitted."""
    plan = search.plan
    test = plan.test if plan.has_test_log else None
    return Findings(
        settings=plan.settings,
        table=ranked(search.rows),
        best=traced(winner or refit(search), plan.settings.bounded, test, []),
        observations={
            "training": plan.training.observations,
            "validation": sum(held.observations for _, held in plan.folds),
            "test": plan.test.observations,
        },
        has_test_log=plan.has_test_log,
        finished=not search.propose(),
        notices=plan.notices,
    )


def _splits(plan: Plan, candidate: Mapping[str, Any]) -> Parameterization:
    return {name: parse_split(candidate["splits"][name], plan.log) for name in plan.model.names}


def _choices_made(plan: Plan, splits: Parameterization) -> int:
    free = [(p, split) for p in plan.open if isinstance(split := splits[p.name], tuple)]
    return sum(len(split) + (parameter.constant is not None) for parameter, split in free)


def _pack(effects: Effects) -> list[Any]:
    return [
        [name, list(term), b64encode(values.astype("<f4").tobytes()).decode()]
        for (name, term), values in effects.items()
    ]


def _unpack(packed: list[Any]) -> Effects:
    return {
        (name, tuple(term)): np.frombuffer(b64decode(text), "<f4").astype(float)
        for name, term, text in packed
    }
