"""The pieces of a study's work. Each stands alone and returns JSON, so any worker can do it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from knowzones.engine.actr.parameters import value_of
from knowzones.engine.actr.studies.counting import Item, free_parameters
from knowzones.engine.actr.studies.descent import Descent
from knowzones.engine.actr.studies.identifiability import estimates
from knowzones.engine.actr.studies.predicting import Predictor, Streams, predictions
from knowzones.engine.actr.studies.rounds import Fit, Task
from knowzones.engine.actr.studies.study import Simulated, Study
from knowzones.engine.progress import Progress, silent
from knowzones.engine.statistics.agreement import Floats

BATCHES = 10  # Of the final runs, for the Monte Carlo error.
POLISH = 10  # Times as many runs as the search uses.
NOISE = 0.5  # A gain in loss that the few runs of model recovery cannot tell from chance.
START, DRAW = 10, 11  # Purposes for `Study.rng`, beside the `Streams`.


def perform(study: Study, task: Task, progress: Progress = silent) -> Any:
    """Do one task of `rounds.next_round`. `progress` is called often, so that it can cancel."""
    work: Any = {"search": search, "finish": finish, "recover": recover}[task["stage"]]
    return work(study, task["model"], progress=progress, **task["given"])


def count(study: Study, name: str, progress: Progress = silent) -> list[Item]:
    """The itemised count. What can fire depends on the values, so several are tried."""
    entrant = study.simulated[name]
    predict = Predictor(study, name, Streams.COUNT, 500, progress)
    predict.refuse_endless(_as_written(entrant))
    points = [_as_written(entrant), *study.rng(Streams.COUNT).random((4, entrant.fitted))]
    return free_parameters(entrant, [usage for point in points for usage in predict.usages(point)])


def search(study: Study, name: str, start: int, progress: Progress) -> dict[str, Any]:
    """One descent on few runs: the first from the file's values, the rest from random ones."""
    entrant = study.simulated[name]
    predict = Predictor(study, name, Streams.SEARCH, study.search_runs, progress)
    descent = Descent(predict, study.data, study.objective)
    if start == 0:
        predict.refuse_endless(_as_written(entrant))
        points = [_as_written(entrant)]
    else:
        # Most of the cube is flat, with one production always winning: begin from the best of some.
        points = list(study.rng(START, start).random((2 * entrant.fitted, entrant.fitted)))
    end = descent.run(descent.best_of(points), steps=25, width=0.05)
    return {"point": end.point.tolist(), "loss": end.loss}


def finish(
    study: Study, name: str, ends: list[list[float]], others: Mapping[str, Any], progress: Progress
) -> Fit:
    """Polish the best of the searches on more runs, then score it on fresh streams."""
    entrant, data = study.simulated[name], study.data
    predict = Predictor(study, name, Streams.POLISH, POLISH * study.search_runs, progress)
    descent = Descent(predict, data, study.objective)
    points = [np.array(end) for end in ends]
    points += [_borrowed(entrant, study.simulated[n], np.array(at)) for n, at in others.items()]
    best = descent.run(descent.best_of(points), steps=8, width=0.025, central=True)
    slopes = descent.slopes(best, 0.025, central=True)

    score = Predictor(study, name, Streams.SCORE, -(-study.final_runs // BATCHES), progress)
    batches = [score.sums(best.point, batch) for batch in range(BATCHES)]
    total = np.sum(batches, axis=0)
    return Fit(
        point=best.point.tolist(),
        estimates=estimates(entrant, data, best.point, best.predicted, slopes),
        predicted=predictions(data, total).tolist(),
        left_out=[data.log_likelihood(predictions(data, total - batch)) for batch in batches],
        never=np.flatnonzero((total[0] == 0) & (data.values > 0)).tolist(),
        capped=dict(score.capped),
        items=count(study, name, progress),
    )


def recover(
    study: Study,
    name: str,
    source: str,
    truth: list[float],
    points: list[list[float]],
    progress: Progress,
) -> list[float]:
    """The log-likelihoods of model `name`, fitted anew to each data set drawn from `source`.

    The model is first fitted to what the source gives on average. Each data set lies near that, so
    its fit goes on from there with the same slopes.
    """
    predicted = np.array(truth)
    predict = Predictor(study, name, Streams.RECOVER, 2 * study.search_runs, progress)
    average = Descent(predict, study.data.expected(predicted), study.objective)
    centre = average.best_of([np.array(point) for point in points])
    if name != source:
        centre = average.run(centre, steps=8, width=0.05)
    slopes = average.slopes(centre, 0.04, central=True)

    rng, found = study.rng(DRAW, list(study.entrants).index(source)), []
    for _ in range(study.recovery):
        descent = Descent(predict, study.data.resampled(predicted, rng), study.objective, NOISE)
        at, radius = descent.visit(centre.point, centre.predicted), 0.15
        for _ in range(2 if len(at.point) else 0):
            before = at
            at, radius = descent.step(at, slopes, radius, tries=2)
            if at is before:
                break
        found.append(descent.data.log_likelihood(at.predicted))
    return found


def _as_written(entrant: Simulated) -> Floats:
    values = [value_of(entrant.model, free.parameters[0]) for free in entrant.free]
    return entrant.point_at(np.array(values))


def _borrowed(entrant: Simulated, other: Simulated, point: Floats) -> Floats:
    """A relative's fit as a start, so that no model fits worse than its own variant by bad luck."""
    fitted = {
        parameter: value
        for free, value in zip(other.free, other.values_at(point), strict=True)
        for parameter in free.parameters
    }
    present = {*other.model.productions, *(n for n, c in other.model.chunks.items() if c.in_memory)}
    values = []
    for free in entrant.free:
        parameter = free.parameters[0]
        if parameter in fitted:
            values.append(fitted[parameter])
        elif len(parameter.of) == 1 and parameter.of[0] not in present:
            values.append(free.high if parameter.name == "c" else free.low)  # As good as absent.
        else:
            values.append(value_of(other.model, parameter))
    return entrant.point_at(np.array(values))
