"""What the workers do, always from a run's own copy of its files, and on one thread each."""

import json
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from knowzones.engine.actr.model import Model
from knowzones.engine.actr.studies.comparison import Comparison
from knowzones.engine.actr.studies.rounds import STEPS, next_round
from knowzones.engine.actr.studies.study import Study as Design
from knowzones.engine.actr.tally import Event
from knowzones.engine.progress import Cancelled, Progress
from knowzones.formats.actr import read_model
from knowzones.formats.studies import read_study
from knowzones.reports.comparison import comparison_report
from knowzones.reports.simulation import run_report, simulation_report
from knowzones.verbs.compare import CompareResult

from ...jobs.api import FanOut, Job, results_of_children
from ..models import Run
from .results import record
from .simulations import Simulation
from .snapshots import STUDY_FILE, unpack

TRACE, SIMULATE, SIMULATE_MANY = "trace model", "simulate", "simulate many"
COMPARE, TASK = "compare", "study task"


class Outcome(NamedTuple):
    result: str
    headline: str


def trace(job: Job, progress: Progress) -> Outcome:
    """Unlike a simulation, it also shows a run that never ends."""
    from knowzones.engine.actr.simulator import Simulator

    progress(0, "Running the model")
    model, asked = _simulation(job)
    events = Simulator(model, asked.condition(model), tuple(asked.outcome)).trace(asked.seed, 0)
    tables = {"trace": pd.DataFrame(events, columns=Event._fields)}
    return Outcome(
        record(run_report(model, events), tables, {"seed": asked.seed}),
        f"{len(events):,} events in {events[-1].time if events else 0:,.3f} s of the model's time.",
    )


def simulate(job: Job, progress: Progress) -> Outcome:
    from knowzones.verbs.simulate import simulate

    model, asked = _simulation(job)
    condition = asked.condition(model)
    result = simulate(
        model,
        asked.runs,
        asked.seed,
        condition.goal,
        asked.outcome,
        slots=condition.slots,
        off=list(condition.off),
        threads=1,
        progress=progress,
    )
    summary = result.summary
    report, first = simulation_report(model, summary, 1, result.trace()), summary["outcomes"][0]
    return Outcome(
        record(report, {"outcomes": result.outcomes}, summary),
        f"The commonest outcome is {first['outcome']}, "
        f"in {first['proportion']:.1%} of {summary['runs']:,} runs.",
    )


def compare(job: Job, progress: Progress) -> FanOut | Outcome:
    """Hands out one round at a time.

    Tasks and their results travel as JSON text, since a JSON column reorders keys and has no NaN.
    """
    design = _design(bytes(_run(job).data))
    rounds = [] if job.checkpoint is None else [*job.checkpoint, results_of_children(job)]
    results = [list(map(json.loads, texts)) for texts in rounds]
    if tasks := next_round(design, results):
        step, until = list(STEPS.items())[len(rounds)]
        progress(job.share, step)
        params = [job.params | {"task": json.dumps(task)} for task in tasks]
        return FanOut(TASK, params, rounds, until)
    result = CompareResult(Comparison(design, results))
    report = comparison_report(result.comparison)
    return Outcome(record(report, result.tables, result.summary), result.verdict)


def task(job: Job, progress: Progress) -> str:
    from knowzones.engine.actr.studies.tasks import perform

    design = _design(bytes(_run(job).data))
    return json.dumps(perform(design, json.loads(job.params["task"]), progress))


def store(job: Job, outcome: Outcome) -> None:
    Run.objects.filter(pk=job.params["run"]).update(**outcome._asdict())
    job.children.all().delete()


def warm_up() -> None:
    from knowzones.engine.actr import simulator

    simulator.warm_up()


@lru_cache(maxsize=2)
def _design(snapshot: bytes) -> Design:
    files = unpack(snapshot)
    return read_study(files[STUDY_FILE], files.__getitem__)


def _simulation(job: Job) -> tuple[Model, Simulation]:
    run = _run(job)
    (source,) = unpack(run.data).values()
    return read_model(source, run.settings["version"]), Simulation(**run.settings["asked"])


def _run(job: Job) -> Run:
    found = Run.objects.defer(None).filter(pk=job.params["run"]).first()
    if found is None:  # It was deleted while this job ran.
        raise Cancelled
    return found
