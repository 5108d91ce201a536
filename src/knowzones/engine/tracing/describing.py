"""A fit as its reader wants it: each value with its standing, and learning curves."""

from collections.abc import Iterator, Sequence

import numpy as np

from .fitting import Fit, score
from .models import EMISSIONS
from .practice import Practice
from .results import Row, Traced
from .splits import describe, split_text, splits_text

ON_BOUND = 1e-4
CURVE_LENGTH, CURVE_SKILLS, CURVE_ROWS = 50, 100, 5


def traced(fit: Fit, bounded: bool, test: Practice | None, notices: Sequence[str]) -> Traced:
    practice, splits = fit.layout.practice, splits_text(fit.layout.splits)
    parameters = list(parameter_rows(fit))
    shown = dict.fromkeys(row["parameter"] for row in parameters if row["shrunk"] is not None)
    return Traced(
        model=practice.model.name,
        splits=splits,
        description=describe({name: splits[name] for name in shown}),
        bounded=bounded,
        students=len(practice.log.student.labels),
        skills=len(practice.log.skill.labels),
        observations=practice.observations,
        size=fit.size,
        log_likelihood=fit.log_likelihood,
        aic=fit.aic,
        bic=fit.bic,
        parameters=parameters,
        curves=learning_curves(practice, fit.predictor.predict(practice)),
        test=None if test is None else score(fit.predictor, test),
        notices=[*notices, *_notices(parameters, bounded)],
    )


def parameter_rows(fit: Fit) -> Iterator[Row]:
    """`value` is of greatest likelihood; `shrunk` is what predictions use."""
    layout, practice = fit.layout, fit.layout.practice
    shrunk = fit.predictor.values(layout)
    for parameter in practice.model.parameters:
        split, span = layout.splits[parameter.name], layout.spans[parameter.name]
        row = {"parameter": parameter.name, "split": split_text(split), "group": ""}
        if not isinstance(split, tuple):
            yield row | {"value": split, "shrunk": split, "rows": 0, "status": "constant"}
        elif not practice.informing(parameter).any():
            yield row | {"value": None, "shrunk": None, "rows": 0, "status": "not estimated"}
        else:
            ceiling = fit.predictor.scales[parameter.role].ceiling
            for group, value, used, rows in zip(
                practice.grouping(split).groups.names(),
                fit.values[span].tolist(),
                shrunk[span].tolist(),
                practice.evidence(parameter, split).tolist(),
                strict=True,
            ):
                figures = {"value": value if rows else None, "shrunk": used, "rows": rows}
                yield row | {"group": group} | figures | {"status": _status(value, rows, ceiling)}


def learning_curves(practice: Practice, predicted: np.ndarray) -> list[Row]:
    """Mean outcome and prediction at each opportunity: over all skills, then the commonest ones."""
    opportunity = practice.count_earlier(np.ones(len(predicted), bool))
    shown = practice.observed & (opportunity < CURVE_LENGTH)
    skills = practice.grouping(("skill",))
    cell = skills.of_row[shown].astype(np.int64) * CURVE_LENGTH + opportunity[shown]
    outcome, cells = practice.outcome[shown].astype(float), skills.groups.count * CURVE_LENGTH
    sums = np.stack(
        [np.bincount(cell, w, cells) for w in (None, outcome, outcome**2, predicted[shown])], axis=1
    ).reshape(-1, CURVE_LENGTH, 4)
    names = skills.groups.names()
    commonest = np.argsort(-sums[:, :, 0].sum(axis=1), kind="stable")[:CURVE_SKILLS]
    curves = [(None, sums.sum(axis=0)), *((names[skill], sums[skill]) for skill in commonest)]
    return [
        {
            "skill": name,
            "opportunity": number,
            "rows": int(rows),
            "observed": total / rows,
            "error": (max(squares / rows - (total / rows) ** 2, 0) / rows) ** 0.5,
            "predicted": expected / rows,
        }
        for name, curve in curves
        for number, (rows, total, squares, expected) in enumerate(curve.tolist(), 1)
        if rows >= max(1, min(CURVE_ROWS, curve[:, 0].max()))
    ]


def _status(value: float, rows: int, ceiling: float | None) -> str:
    if not rows:
        return "not estimated"
    if ceiling and value < ON_BOUND:
        return "on the lower bound"
    return "on the upper bound" if ceiling and value > ceiling - ON_BOUND else "estimated"


def _notices(parameters: Sequence[Row], bounded: bool) -> Iterator[str]:
    if absent := [row["parameter"] for row in parameters if row["shrunk"] is None]:
        yield f"Not estimated and not counted, since no row informs them: {', '.join(absent)}."
    high = sum(
        row["parameter"].startswith(EMISSIONS) and row["value"] > 0.5 - ON_BOUND
        for row in parameters
        if row["rows"]
    )
    if high and bounded:
        yield f"Values of guess and slip held at their bound of 0.5: {high:,}."
    elif high:
        yield (
            f"Values of guess and slip above 0.5: {high:,}. Where the two add up to more than 1, "
            "a wrong answer raises mastery."
        )
