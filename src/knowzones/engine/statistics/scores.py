"""How well predictions match what was observed. A score that is not defined is None."""

import numpy as np
from numpy.typing import ArrayLike


def rmse(observed: ArrayLike, predicted: ArrayLike) -> float:
    errors = np.asarray(observed, float) - np.asarray(predicted, float)
    return float(np.sqrt(np.mean(errors**2)))


def log_loss(right: ArrayLike, probability: ArrayLike) -> float:
    """The mean of -log(the probability given to what happened)."""
    chance = np.asarray(probability, float)
    given = np.where(np.asarray(right, bool), chance, 1 - chance)
    return float(-np.mean(np.log(np.maximum(given, 1e-15))))


def auc(right: ArrayLike, probability: ArrayLike) -> float | None:
    """The chance that a right answer was given a higher probability than a wrong one; ties half."""
    hit, chance = np.asarray(right, bool), np.asarray(probability, float)
    rights, wrongs = np.sort(chance[hit]), np.sort(chance[~hit])
    if not (len(rights) and len(wrongs)):
        return None
    below = wrongs.searchsorted(rights, "left").sum() + wrongs.searchsorted(rights, "right").sum()
    return float(below / (2 * len(rights) * len(wrongs)))


def answer_scores(right: ArrayLike, probability: ArrayLike) -> dict[str, float | None]:
    """Every score of predicted answers. `majority` is the accuracy of the commoner answer."""
    hit, chance = np.asarray(right, bool), np.asarray(probability, float)
    agrees = (chance >= 0.5) == hit
    return {
        "accuracy": float(agrees.mean()),
        "accuracy_right": float(agrees[hit].mean()) if hit.any() else None,
        "accuracy_wrong": None if hit.all() else float(agrees[~hit].mean()),
        "majority": float(max(hit.mean(), 1 - hit.mean())),
        "auc": auc(hit, chance),
        "log_loss": log_loss(hit, chance),
        "rmse": rmse(hit, chance),
    }
