"""Simulated practice logs with a known parameterization, to see whether a search finds it."""

from collections.abc import Mapping

import numpy as np

from .models import MODELS

# Each parameter's range. A split spreads its groups evenly over it; a pooled value is its middle.
RANGES = {
    "know": (0.05, 0.75),
    "learn": (0.02, 0.38),
    "forget": (0.0, 0.16),
    "guess": (0.03, 0.45),
    "slip": (0.02, 0.3),
    "E": (1.0, 3.0),
    "L": (0.02, 0.2),
    "A": (1.5, 4.5),
    "b": (0.1, 0.7),
    "h": (0.1, 1.3),
    "m": (0.1, 1.1),
}
ITEMS_IN_A_SKILL, LEVELS, CONDITIONS = 4, 4, 3
HELPED, NEW_DAY, LATENCY_NOISE = 0.25, 0.4, 0.8


def simulate_log(
    model: str = "bkt",
    splits: Mapping[str, str] | None = None,
    *,
    students: int = 200,
    skills: int = 12,
    length: int = 12,
    seed: int = 0,
) -> dict[str, np.ndarray]:
    """The columns of a log in which each student practises each skill `length` times.

    `splits` gives parameters or roles a column, or a product, out of student, skill, item, level
    and condition (both the student's). The rest are pooled, or the model's constant.
    """
    rng, splits, shape = np.random.default_rng(seed), splits or {}, (students * skills, length)
    student, skill = np.divmod(np.arange(shape[0], dtype=np.int32)[:, None], skills)
    item = skill * ITEMS_IN_A_SKILL + rng.integers(ITEMS_IN_A_SKILL, size=shape, dtype=np.int32)
    columns = {"student": student, "skill": skill, "item": item}
    columns |= {"level": student % LEVELS, "condition": student % CONDITIONS}
    helped, new_day = rng.random(shape) < HELPED, rng.random(shape) < NEW_DAY
    new_day[:, 0] = True
    case = 2 * helped.astype(np.int8) + new_day

    values: dict[str, np.ndarray] = {}
    for parameter in MODELS[model].parameters:
        split = splits.get(parameter.name, splits.get(parameter.role))
        low, high = RANGES[parameter.role]
        if split is None and parameter.constant is not None:
            value = np.array(parameter.constant)
        elif split is None or split == "none":
            value = np.array((low + high) / 2)
        else:
            codes = tuple(columns[name] for name in split.split("+"))
            counts = [int(code.max()) + 1 for code in codes]
            even = rng.permutation(np.linspace(low, high, int(np.prod(counts))))
            value = even.reshape(counts)[codes]
        if parameter.case:
            value = np.where(case == parameter.case, value, values[parameter.role])
        values[parameter.role] = np.broadcast_to(value, shape)

    day = new_day.cumsum(axis=1) * 86_400 + np.arange(length)
    columns |= {"time": np.datetime64("2024-01-01T09:00:00") + day, "help": helped.astype(np.int8)}
    if MODELS[model].predicts_latency:
        columns["length"] = rng.integers(2, 12, size=shape)
        columns["latency"] = _latencies(values, case, columns["length"], rng)
        columns["correct"] = np.ones(shape, np.int8)
    else:
        columns["correct"] = _answers(values, rng)
    return {name: np.broadcast_to(column, shape).ravel() for name, column in columns.items()}


def _answers(values: Mapping[str, np.ndarray], rng: np.random.Generator) -> np.ndarray:
    sequences, length = values["know"].shape
    correct = np.empty((sequences, length), np.int8)
    known = rng.random(sequences) < values["know"][:, 0]
    for at in range(length):
        chance = np.where(known, 1 - values["slip"][:, at], values["guess"][:, at])
        correct[:, at] = rng.random(sequences) < chance
        chance = np.where(known, 1 - values["forget"][:, at], values["learn"][:, at])
        known = rng.random(sequences) < chance
    return correct


def _latencies(
    values: Mapping[str, np.ndarray], case: np.ndarray, length: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    nhm, nhd, hm, hd = ((case == one).cumsum(axis=1) - (case == one) for one in range(4))
    amount = values["h"] * (values["m"] * hm + hd) + values["m"] * nhm + nhd
    mean = values["E"] + values["L"] * length + values["A"] * np.exp(-values["b"] * amount)
    return np.maximum(rng.normal(mean, LATENCY_NOISE), 0.01).round(3)
