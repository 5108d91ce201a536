"""What the workers do. A search hands out each round of its candidates as jobs of their own."""

from functools import lru_cache
from typing import Any, NamedTuple

from knowzones.engine.progress import Cancelled, Progress
from knowzones.engine.tracing.search import Json, Plan, Search
from knowzones.engine.tracing.settings import TraceSettings

from ...jobs.api import FanOut, Job, results_of_children
from ..models import Analysis
from .inputs import Inputs
from .plans import plan_of, request_of

SEARCH, CANDIDATE, CONCLUSION, TRACE = "search", "candidate", "conclude search", "trace"
SEARCHING = 0.95  # Of the progress bar. The rest is the winner's fit to the whole log.


class Outcome(NamedTuple):
    result: dict[str, Any]
    headline: str
    notices: list[str]


def search(job: Job, progress: Progress) -> FanOut | Outcome:
    analysis = _analysis(job)
    if not job.checkpoint:
        progress(0, "Reading the log")
    state = Search(plan_of(analysis.inputs, analysis.settings), job.checkpoint)
    state.tell(results_of_children(job))
    tasks = state.propose()
    if not tasks:
        return _concluded(analysis, state, progress)
    progress(max(job.share, SEARCHING * state.share), "Fitting candidates")
    expected = max(state.plan.space.candidates, (state.done + len(tasks)) * 1.1)
    return FanOut(
        CANDIDATE,
        [{"analysis": analysis.pk, "number": task["number"]} for task in tasks],
        state.checkpoint(),
        until=max(job.share, SEARCHING * (state.done + len(tasks)) / expected),
    )


def candidate(job: Job, progress: Progress) -> dict[str, Any]:
    """On one thread: the other cores belong to the other workers."""
    from knowzones.engine.tracing.evaluation import evaluate

    analysis = _analysis(job)
    plan = plan_of(analysis.inputs, analysis.settings)
    task = _tasks(plan, job.parent_id, job.handed_out_by).get(job.params["number"])
    if task is None:  # The search has been deleted, or has gone on without this attempt.
        raise Cancelled
    return evaluate(plan, task, threads=1)


def conclusion(job: Job, progress: Progress) -> Outcome:
    """The result of a search that was stopped, from the candidates that it had done."""
    analysis, stopped = _analysis(job), Job.objects.get(pk=job.params["stopped"])
    state = Search(plan_of(analysis.inputs, analysis.settings), stopped.checkpoint)
    state.tell(child.result for child in stopped.latest_children if child.result)
    return _concluded(analysis, state, progress)


def trace(job: Job, progress: Progress) -> Outcome:
    from knowzones.engine.tracing.describing import traced
    from knowzones.engine.tracing.fitting import fit

    analysis = _analysis(job)
    progress(0, "Reading the log")
    inputs, settings = Inputs(**analysis.inputs), TraceSettings(**analysis.settings)
    request = request_of(inputs, settings)
    fitted = fit(request.practice, request.splits, settings.bounded, threads=1, progress=progress)
    result = traced(fitted, settings.bounded, request.test, request.notices)
    return Outcome(result.to_json(), result.description, inputs.read().notices)


def store(job: Job, outcome: Outcome) -> None:
    Analysis.objects.filter(pk=job.params["analysis"]).update(**outcome._asdict())
    job.children.only("pk").delete()
    Job.objects.filter(pk=job.params.get("stopped")).delete()


def delete_jobs(instance: Analysis, **_: Any) -> None:
    """When an analysis goes, also with its log or its release. A job whose row is gone stops."""
    Job.objects.filter(kind__in=[SEARCH, CONCLUSION, TRACE], params__analysis=instance.pk).delete()


def warm_up() -> None:
    from knowzones.engine.tracing import fitting

    fitting.warm_up()


@lru_cache(maxsize=1)
def _tasks(plan: Plan, search_id: int, round: int) -> dict[int, Json]:
    """A round's tasks share a few large fits to start from, so a worker reads them just once."""
    waiting = Job.objects.filter(pk=search_id, last_fan_out=round)
    checkpoint = waiting.values_list("checkpoint", flat=True).first()
    tasks = Search(plan, checkpoint).propose() if checkpoint else []
    return {task["number"]: task for task in tasks}


def _concluded(analysis: Analysis, state: Search, progress: Progress) -> Outcome:
    from knowzones.engine.tracing.evaluation import conclude

    progress(SEARCHING, "Fitting the best to the whole log")
    findings = conclude(state)
    notices = Inputs(**analysis.inputs).read().notices
    return Outcome(findings.to_json(), f"Best: {findings.best.description}", notices)


def _analysis(job: Job) -> Analysis:
    found = Analysis.objects.only("inputs", "settings").filter(pk=job.params["analysis"]).first()
    if found is None:  # It was deleted while this job ran.
        raise Cancelled
    return found
