"""A study as three rounds of tasks: search from several starts, finish each model, and recovery.

`results` holds one list for each round so far, in the order of its tasks. It is all JSON, and the
tasks follow from it and the study alone, so the outcome cannot depend on who did which.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

from knowzones.engine.actr.studies.counting import Item
from knowzones.engine.actr.studies.identifiability import Estimate
from knowzones.engine.actr.studies.study import Study

STEPS = {"Searching from several starts": 0.3, "Scoring each fit": 0.55, "Model recovery": 1.0}
"""What each round does, and about how much of the work is done after it."""

Results = Sequence[Sequence[Any]]


class Task(TypedDict):
    stage: str
    model: str
    given: dict[str, Any]


class Fit(TypedDict):
    point: list[float]
    estimates: list[Estimate]
    predicted: list[float]
    left_out: list[float]  # The log-likelihood with each batch of runs left out.
    never: list[int]  # Observed cells that no run reached.
    capped: dict[str, int]  # Runs that hit a limit, by condition.
    items: list[Item]


def next_round(study: Study, results: Results) -> list[Task]:
    """The tasks after those whose results are given; none once the study is done."""
    if not results:
        return _searches(study)
    if len(results) == 1:
        return _finishes(study, results)
    return _recoveries(study, results) if len(results) == 2 else []


def fits_in(study: Study, results: Results) -> dict[str, Fit]:
    return dict(zip(study.simulated, results[1] if results else (), strict=True))


def searches_in(study: Study, results: Results) -> dict[str, list[dict[str, Any]]]:
    """Where each model's searches ended, best first."""
    ends: dict[str, list[dict[str, Any]]] = {name: [] for name in study.simulated}
    for task, end in zip(_searches(study), results[0] if results else (), strict=True):
        ends[task["model"]].append(end)
    return {name: sorted(found, key=lambda end: end["loss"]) for name, found in ends.items()}


def recoveries_in(study: Study, results: Results) -> dict[tuple[str, str], list[float]]:
    """Log-likelihoods of each data set, by its source and the model fitted to it."""
    if len(results) < 3:
        return {}
    pairs = [(task["given"]["source"], task["model"]) for task in _recoveries(study, results)]
    return dict(zip(pairs, results[2], strict=True))


def _searches(study: Study) -> list[Task]:
    return [
        Task(stage="search", model=name, given={"start": start})
        for name, entrant in study.simulated.items()
        for start in range(study.starts if entrant.free else 1)
    ]


def _finishes(study: Study, results: Results) -> list[Task]:
    ends, entrants = searches_in(study, results), study.simulated
    tasks = []
    for name, entrant in entrants.items():
        relatives = [n for n in entrants if n in entrant.ancestors or name in entrants[n].ancestors]
        given = {
            "ends": [end["point"] for end in ends[name][:3]],
            "others": {relative: ends[relative][0]["point"] for relative in relatives},
        }
        tasks.append(Task(stage="finish", model=name, given=given))
    return tasks


def _recoveries(study: Study, results: Results) -> list[Task]:
    fits, ends = fits_in(study, results), searches_in(study, results)
    if len(fits) < 2 or not study.recovery:
        return []
    return [
        Task(
            stage="recover",
            model=name,
            given={
                "source": source,
                "truth": fits[source]["predicted"],
                "points": [fits[name]["point"], *(end["point"] for end in ends[name][:3])],
            },
        )
        for source in fits
        for name in fits
    ]
