"""What is asked of one model: a trace of one run, or the outcomes of many."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from knowzones.engine.actr.model import Condition, Model
from knowzones.errors import InputError
from knowzones.formats.actr import read_value

MOST_RUNS = 100_000_000


@dataclass(frozen=True)
class Simulation:
    runs: int = 10_000
    seed: int = 0
    goal: str = ""
    outcome: Sequence[str] = ("answer",)
    slots: Sequence[Sequence[str]] = ()  # Pairs of a slot and its value, as a model would write it.
    off: Sequence[str] = ()

    def condition(self, model: Model) -> Condition:
        """Raises what is wrong with asking this of `model`."""
        if not (1 <= self.runs <= MOST_RUNS and 0 <= self.seed < 2**63 and self.outcome):
            raise InputError(f"give 1 to {MOST_RUNS:,} runs, a seed of 0 or more, and an outcome")
        for slot in self.outcome:
            model.known("slot", slot if slot in model.slots else slot.split(".")[-1], model.slots)
        return Condition(
            model.known("chunk", self.goal, model.chunks) if self.goal else None,
            {model.known("slot", slot, model.slots): read_value(text) for slot, text in self.slots},
            [model.known("production", name, model.productions) for name in self.off],
        )

    def command(self, file: str, version: int, traced: bool) -> str:
        options = [
            f"runs={1 if traced else self.runs}",
            f"seed={self.seed}",
            *[f"actr-version={version}"] * (version != 7),
            *[f"goal={self.goal}"] * bool(self.goal),
            *(f"outcome={slot}" for slot in self.outcome),
            *(f"slot={slot}={text}" for slot, text in self.slots),
            *(f"off={name}" for name in self.off),
            *["trace"] * traced,
            "out=results",
        ]
        return shlex.join(["knowzones", "simulate", file, *(f"--{one}" for one in options)])
