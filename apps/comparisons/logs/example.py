"""A small simulated log, for a first search."""

import io

import numpy as np
import pandas as pd

from knowzones.formats import Source, write_csv

from ...courses.api import User
from ..models import DataSet
from .data_sets import add_data_set

STUDENTS, ENCOUNTERS = 150, 10
LEARN = {"fractions": 0.08, "decimals": 0.16, "ratios": 0.26, "percentages": 0.4}
GUESS = {"typed": 0.08, "choice": 0.35}
KNOW, SLIP = 0.2, 0.08


def add_example_log(owner: User) -> DataSet:
    write_csv(_simulated(), file := io.BytesIO())
    return add_data_set(owner, Source("simulated-example.csv", file.getvalue()), simulated=True)


def _simulated() -> pd.DataFrame:
    """Learning differs by skill and guessing by format. The school makes no difference."""
    rng = np.random.default_rng(0)
    shape = STUDENTS, len(LEARN), ENCOUNTERS
    student, skill, turn = np.indices(shape)
    learns_after = rng.geometric(list(LEARN.values()), shape[:2]) * (rng.random(shape[:2]) > KNOW)
    asked_as = rng.integers(len(GUESS), size=shape)
    chance = np.where(
        turn >= learns_after[..., None], 1 - SLIP, np.take([*GUESS.values()], asked_as)
    )
    length = rng.integers(3, 12, shape)
    minutes = turn // 3 * 24 * 60 + (turn % 3 * len(LEARN) + skill) * 2
    columns = {
        "student": np.char.add("s", (student + 1).astype(str)),
        "skill": np.take([*LEARN], skill),
        "correct": (rng.random(shape) < chance).astype(int),
        "time": np.datetime64("2024-03-04T09:00") + minutes.astype("timedelta64[m]"),
        "help": (rng.random(shape) < 0.2).astype(int),
        "latency": (1 + 0.2 * length + 5 * np.exp(-0.3 * turn) + rng.gamma(4, 0.2, shape)).round(2),
        "length": length,
        "format": np.take([*GUESS], asked_as),
        "school": np.take(["north", "south", "west"], student % 3),
    }
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})
