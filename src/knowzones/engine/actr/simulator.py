"""A model compiled once and run many times."""

import hashlib
import math
from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from knowzones.engine.actr import tables as t
from knowzones.engine.actr.compiler import Program
from knowzones.engine.actr.kernel import run_block
from knowzones.engine.actr.model import BUFFERS, Condition, Model, default_settings, label
from knowzones.engine.actr.parameters import Parameter, bounds, resolve
from knowzones.engine.actr.tally import Event, RunLimits, Tally, Times, Usage
from knowzones.engine.actr.trace import Entry, narrate, usage
from knowzones.engine.progress import Progress, silent
from knowzones.errors import InputError
from knowzones.phrases import listed

PILOT_RUNS = 64  # They show whether the model ends at all, and how much work a run is.
BLOCK_RUNS = 8_192
BLOCK_WORK = 20_000_000
LOG_ENTRIES = 200_000  # Of one run.
USAGE_ENTRIES = 1_000_000  # Of all the runs that `usage` reads.
NEW_CHUNK = "(a new chunk)"


class _Block(NamedTuple):
    totals: list[list[int]]
    work: int
    wasted: int


class Simulator:
    """Safe to share among threads. The same seed gives each run the same noise at every call.

    Args:
        outcome: The goal's slots that make up an outcome; "imaginal.x" is another buffer's.
        vary: The parameters that `values` sets in each call, in this order.
    """

    def __init__(
        self,
        model: Model,
        condition: Condition | None = None,
        outcome: Sequence[str] = ("answer",),
        vary: Sequence[Parameter] = (),
        limits: RunLimits | None = None,
    ) -> None:
        self.model, self.limits = model, limits or RunLimits()
        self.vary = tuple(resolve(model, parameter) for parameter in vary)
        self._program = program = Program(model, condition or Condition(), self.vary, self.limits)
        slots = [outcome] if isinstance(outcome, str) else outcome
        self._watched = np.array([self._cell(slot) for slot in slots], np.int64).reshape(-1, 2)
        self._labels = [*map(label, program.values), NEW_CHUNK]
        positions = [program.position(parameter) for parameter in self.vary]
        self._used = np.flatnonzero([position is not None for position in positions])
        self._positions = np.array([at for at in positions if at is not None], np.intp)
        self._bounds = [bounds(parameter.name) for parameter in self.vary]
        self._idle: list[t.Machine] = []

    def run(
        self,
        runs: int,
        seed: int = 0,
        values: ArrayLike | None = None,
        *,
        first: int = 0,
        threads: int = 1,
        progress: Progress = silent,
    ) -> Tally:
        """Runs number `first` onwards. It stops early if too many of them hit a limit."""
        key, numbers, patience = _key(seed), self._numbers(values), self.limits.patience
        pilot = self._block(numbers, key, first, min(runs, PILOT_RUNS), patience // 12)
        piloted = sum(row[t.COUNT] for row in pilot.totals)
        ends = any(row[t.ENDING] == t.ENDED for row in pilot.totals)
        size = min(max(BLOCK_WORK * piloted // max(pilot.work, 1), 1), BLOCK_RUNS)
        starts = range(first + piloted, first + (runs if ends else piloted), size)

        sums: dict[tuple[int, ...], list[int]] = {}
        done = wasted = 0
        with closing(self._blocks(numbers, key, starts, threads)) as blocks:
            for block in chain([pilot], blocks):
                for ending, count, total, high, low, *answers in block.totals:
                    found = sums.setdefault((ending, *answers), [0, 0, 0])
                    found[0] += count
                    found[1] += total
                    found[2] += (high << t.LOW_BITS) + low
                    done += count
                wasted += block.wasted
                if wasted > patience:
                    break
                progress(done / max(runs, 1), "Running the model")

        outcomes: dict[tuple[str, ...], Times] = {}
        capped = {}
        for (ending, *answers), found in sums.items():
            if ending != t.ENDED:
                capped[t.CAPS[ending]] = Times(*found)
                continue
            labels = tuple([self._labels[answer] for answer in answers])
            times = Times(*found)
            outcomes[labels] = outcomes[labels].plus(times) if labels in outcomes else times
        return Tally(done, outcomes, capped)

    def trace(self, seed: int = 0, run: int = 0, values: ArrayLike | None = None) -> list[Event]:
        """What happens in the run of this number, as `run` counts it."""
        ending, log = self._log(seed, run, values)
        events = list(narrate(self._program, log))
        now = events[-1].time if events else 0.0
        if len(log) == LOG_ENTRIES:
            events.append(Event(now, "------", "The trace is cut short here"))
        if ending != t.ENDED:
            events.append(Event(now, "------", f"Stopped at {self.limits.words(t.CAPS[ending])}"))
        elif len(log) < LOG_ENTRIES and log[-1].kind != t.STOPPED:
            events.append(Event(now, "------", "Stopped because no events left to process"))
        return events

    def usage(self, runs: int = 2_000, seed: int = 0, values: ArrayLike | None = None) -> Usage:
        """Which productions and chunks take part. Of very long runs it reads fewer."""
        # Most runs take a course that another has taken, with other times and noise.
        courses: dict[bytes, list[Entry]] = {}
        taken: Counter[bytes] = Counter()
        read = 0
        for ending, log in self._logs(seed, range(runs), values):
            log["time"] = log["amount"] = 0
            course = log.tobytes()
            if course not in courses:
                courses[course] = _entries(log)
            taken[course] += 1
            read += len(log) if ending == t.ENDED else LOG_ENTRIES
            if read > USAGE_ENTRIES:
                break
        return usage(self._program, ((log, taken[course]) for course, log in courses.items()))

    def refuse_endless(self, tally: Tally, seed: int = 0, values: ArrayLike | None = None) -> None:
        """Raise an InputError that names the productions at fault, if no run came to an end."""
        if not tally.endless or not tally.capped:
            return
        ending, log = self._log(seed, 0, values)
        cap = t.CAPS.get(ending) or next(iter(tally.capped))
        fired = [self._program.productions[entry.first] for entry in log if entry.kind == t.FIRED]
        repeats = Counter(production.name for production in fired[len(fired) // 2 :])
        loop = [name for name, count in repeats.items() if count > 1]
        if loop:
            fault = "makes chunks without end" if cap == "chunks" else "is in an endless loop"
            cause = f"the model {fault}, firing {listed(loop, 12)} again and again"
        elif cap == "seconds":
            cause = "the model does not end in time (see :rt, :lf and :at)"
        else:
            cause = "the model does not end"
        raise InputError(
            f"{cause}: every run that was tried ({tally.runs:,}) hit {self.limits.words(cap)}",
            file=self.model.file,
            place=f"line {self.model.productions[loop[0]].line}" if loop else "",
        )

    def _refuse_bad_slot(self, machine: t.Machine) -> None:
        if machine.state["fault"][0] == t.BAD_SLOT:
            rule = self._program.productions[machine.state["rule"][0]]
            cause = (
                f"in {rule.name} a variable stands for a slot, and in a run it was not a name, "
                "or named a slot that the same action sets"
            )
            raise InputError(cause, file=self.model.file, place=f"line {rule.line}")

    def _cell(self, name: str) -> tuple[int, int]:
        buffer, _, slot = name.strip().lower().partition(".")
        if buffer not in BUFFERS or not slot:
            buffer, slot = "goal", name
        slot = self.model.known("slot", slot, self.model.slots)
        return t.BUFFER_ROWS[buffer], self._program.column(slot)

    def _numbers(self, values: ArrayLike | None) -> np.ndarray:
        numbers = self._program.machine.numbers
        if values is None:
            return numbers
        given = np.asarray(values, np.float64)
        for parameter, value, (low, high) in zip(
            self.vary, given.tolist(), self._bounds, strict=True
        ):
            if not low <= value <= high and not (math.isnan(value) and _may_be_nil(parameter)):
                cause = f"{parameter} cannot be {value:g}: it must be from {low:g} to {high:g}"
                raise InputError(cause, file=self.model.file)
        numbers = numbers.copy()
        numbers[self._positions] = given[self._used]
        return numbers

    def _block(self, numbers: np.ndarray, key: int, first: int, runs: int, patience: int) -> _Block:
        try:
            machine = self._idle.pop()
        except IndexError:
            machine = self._program.machine.copy()
        machine.numbers[:] = numbers
        totals = np.empty((runs, t.ANSWERS + len(self._watched)), np.int64)
        used, work, wasted = run_block(machine, key, first, runs, patience, self._watched, totals)
        self._refuse_bad_slot(machine)
        self._idle.append(machine)
        return _Block(totals[:used].tolist(), work, wasted)

    def _blocks(
        self, numbers: np.ndarray, key: int, starts: range, threads: int
    ) -> Generator[_Block]:
        """In order, and cut in the same places whatever the number of threads."""

        def block(start: int) -> _Block:
            size = min(starts.step, starts.stop - start)
            return self._block(numbers, key, start, size, self.limits.patience)

        if threads == 1 or len(starts) < 2:
            yield from map(block, starts)
            return
        pool = ThreadPoolExecutor(threads)
        try:
            ahead: deque[Future[_Block]] = deque()
            for start in starts:
                ahead.append(pool.submit(block, start))
                if len(ahead) > 4 * threads:
                    yield ahead.popleft().result()
            yield from (future.result() for future in ahead)
        finally:
            pool.shutdown(cancel_futures=True)

    def _log(self, seed: int, run: int, values: ArrayLike | None) -> tuple[int, list[Entry]]:
        ending, log = next(self._logs(seed, range(run, run + 1), values))
        return ending, _entries(log)

    def _logs(
        self, seed: int, runs: range, values: ArrayLike | None
    ) -> Iterator[tuple[int, np.ndarray]]:
        """How each run ended, and its log, which the next run overwrites."""
        machine = self._program.machine.copy()._replace(
            numbers=self._numbers(values), log=np.zeros(LOG_ENTRIES, t.ENTRY)
        )
        key, totals = _key(seed), np.empty((1, t.ANSWERS + len(self._watched)), np.int64)
        for run in runs:
            run_block(machine, key, run, 1, 0, self._watched, totals)
            self._refuse_bad_slot(machine)
            yield int(totals[0, t.ENDING]), machine.log[: machine.state["logged"][0]]


def warm_up() -> None:
    """Compile the kernel, or load it from the cache."""
    Simulator(Model("", 7, default_settings(7), {}, {}), outcome=()).run(1)


def _entries(log: np.ndarray) -> list[Entry]:
    return list(map(Entry._make, log.tolist()))


def _key(seed: int) -> int:
    """Neighbouring seeds must give unrelated streams."""
    return int.from_bytes(hashlib.blake2b(b"%d" % seed, digest_size=8).digest(), signed=True)


def _may_be_nil(parameter: Parameter) -> bool:
    return parameter.name in ("ut", "ans", "pas", "mas", "mp", "sji")
