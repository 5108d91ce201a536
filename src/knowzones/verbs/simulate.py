"""From an ACT-R model to how often, and how soon, it gives each answer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from functools import cached_property
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from knowzones.engine.actr.model import Condition, Model, Production, Value, label
from knowzones.engine.actr.simulator import Simulator
from knowzones.engine.actr.tally import Event, RunLimits, Tally
from knowzones.engine.cores import usable_cores
from knowzones.engine.progress import Progress, silent
from knowzones.engine.statistics.precision import wilson_interval
from knowzones.errors import InputError
from knowzones.formats import Source, write_csv
from knowzones.formats.actr import read_model
from knowzones.reports.simulation import simulation_report
from knowzones.verbs.folder import result_folder, write_summary

MAX_RUNS = 1_000_000_000


@dataclass(frozen=True, eq=False)
class SimulateResult:
    """What `simulate` found."""

    simulator: Simulator = field(repr=False)
    tally: Tally = field(repr=False)
    condition: Condition
    outcome: tuple[str, ...]
    seed: int
    notices: tuple[str, ...]

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """outcome, count, proportion, low, high (Wilson's 95% interval), mean_time and sd_time.

        The commonest comes first. Runs that hit a limit come last, in a row for each limit.
        """
        ended = sorted(self.tally.outcomes.items(), key=lambda item: (-item[1].runs, item[0]))
        named = [(" / ".join(labels), times) for labels, times in ended]
        for cap, times in self.tally.capped.items():
            named.append((f"(hit {self.simulator.limits.words(cap)})", times))
        runs = self.tally.runs
        rows = [
            (name, n := times.runs, n / runs, *wilson_interval(n, runs), times.mean, times.sd)
            for name, times in named
        ]
        columns = ["outcome", "count", "proportion", "low", "high", "mean_time", "sd_time"]
        return pd.DataFrame(rows, columns=columns).round(9)

    def trace(self, run: int = 1) -> list[Event]:
        """What happened in one of the runs, counted from 1. An event prints as a line."""
        return self.simulator.trace(self.seed, _whole("the run to trace", run, self.tally.runs) - 1)

    @property
    def summary(self) -> dict[str, Any]:
        """The figures of summary.json."""
        model = self.simulator.model
        return {
            "file": model.file,
            "model": model.name,
            "actr_version": model.version,
            "runs": self.tally.runs,
            "seed": self.seed,
            "goal": self.condition.goal or model.start.get("goal"),
            "slots": {slot: label(value) for slot, value in self.condition.slots.items()},
            "off": list(self.condition.off),
            "outcome": list(self.outcome),
            "limits": {
                cap: n for cap, n in asdict(self.simulator.limits).items() if cap != "patience"
            },
            "capped": sum(times.runs for times in self.tally.capped.values()),
            "outcomes": self.outcomes.to_dict("records"),
            "notices": list(self.notices),
        }

    def write(self, out: str | PathLike[str]) -> None:
        """Write outcomes.csv, summary.json and report.html into the folder `out`."""
        with result_folder(out) as folder:
            self._write(folder, None)

    def _write(self, folder: Path, traced: int | None) -> None:
        write_csv(self.outcomes, folder / "outcomes.csv")
        events = self.trace(traced or 1)
        if traced:
            (folder / "trace.txt").write_text("".join(f"{e}\n" for e in events), encoding="utf-8")
        summary = self.summary
        report = simulation_report(self.simulator.model, summary, traced or 1, events)
        write_summary(folder, "simulate", summary, report)


def simulate(
    model: str | PathLike[str] | Source | Model,
    runs: int = 10_000,
    seed: int = 0,
    goal: str | None = None,
    outcome: str | Sequence[str] = "answer",
    *,
    actr_version: int = 7,
    slots: Mapping[str, Value] | None = None,
    off: str | Sequence[str] = (),
    max_steps: int = RunLimits.steps,
    max_time: float = RunLimits.seconds,
    max_chunks: int = RunLimits.chunks,
    threads: int | None = None,
    trace: int | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress = silent,
) -> SimulateResult:
    """Run an ACT-R model many times, each from its start until nothing more can happen.

    Args:
        model: A file in ACT-R's Lisp syntax. It is read as data; nothing in it is evaluated.
        runs: How many times to run it.
        seed: The same seed gives the same result, on any number of threads.
        goal: The chunk to start from, in place of the file's goal-focus.
        outcome: The slot of the goal that holds the answer when a run ends, or several.
        actr_version: Whose rules to follow: 5, 6 or 7.
        slots: Values to put into the starting goal.
        off: Productions that are not to fire.
        max_steps: The most productions that may fire in one run.
        max_time: The most seconds of model time in one run.
        max_chunks: The most chunks that one run may make.
        threads: How many cores to use; all unless given.
        trace: The number of a run, from 1, whose trace is written into `out` as trace.txt.
        out: A folder to write the result into. Nothing is written without it.
        progress: Called with the share done and the name of the step.

    Raises:
        InputError: The model cannot be read, or none of its runs ends.
    """
    runs, seed = _whole("runs", runs, MAX_RUNS), _whole("the seed", seed, 2**64, lowest=0)
    threads = _whole("threads", threads, 1024) if threads is not None else usable_cores()
    if trace is not None:
        _whole("the run to trace", trace, runs)
    limits = RunLimits(max_steps, max_time, max_chunks)
    condition = Condition(goal, dict(slots or {}), _names(off))
    watched = _names(outcome)
    if not watched:
        raise InputError("name at least one slot as the outcome")
    with ExitStack() as stack:
        folder = None if out is None else stack.enter_context(result_folder(out))
        progress(0.0, "Preparing the model")
        read = model if isinstance(model, Model) else read_model(model, actr_version)
        if goal is None and not read.start and all(map(_tests_goal, read.productions.values())):
            cause = "the model has no goal-focus, so no production can fire. Name a starting goal"
            raise InputError(cause, file=read.file)
        simulator = Simulator(read, condition, watched, limits=limits)
        tally = simulator.run(runs, seed, threads=threads, progress=progress)
        simulator.refuse_endless(tally, seed)
        notices = (*read.notices, *_remarks(tally, runs, limits, watched))
        result = SimulateResult(simulator, tally, condition, watched, seed, notices)
        if folder:
            result._write(folder, trace)
    progress(1.0, "Done")
    return result


def _tests_goal(production: Production) -> bool:
    return any((c.sign, c.buffer) == ("=", "goal") for c in production.conditions)


def _remarks(tally: Tally, asked: int, limits: RunLimits, slots: Sequence[str]) -> Iterator[str]:
    for cap, times in tally.capped.items():
        yield f"{times.runs:,} of {tally.runs:,} runs hit {limits.words(cap)}, and have no outcome."
    if tally.runs < asked:
        yield f"So many runs hit a limit that only {tally.runs:,} of the {asked:,} were made."
    if set(tally.outcomes) == {("nil",) * len(slots)}:
        yield (
            f"No run ended with a value in {' or '.join(slots)}. A goal that is cleared before the "
            "end leaves no outcome. A trace shows what happened."
        )


def _names(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _whole(what: str, value: object, highest: int, lowest: int = 1) -> int:
    if not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise InputError(
            f"{what} must be a whole number from {lowest} to {highest:,}, not {value!r}"
        )
    return int(value)
