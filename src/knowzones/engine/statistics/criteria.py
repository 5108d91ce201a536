"""Fit weighed against size. For both criteria, lower is better."""

import math


def aic(log_likelihood: float, size: int) -> float:
    return 2 * size - 2 * log_likelihood


def bic(log_likelihood: float, size: int, observations: int) -> float:
    return size * math.log(observations) - 2 * log_likelihood


def gaussian_log_likelihood(squared_error: float, observations: int) -> float:
    """Of a least-squares fit, at the variance that suits it best: -n/2 (log(2 pi SSE / n) + 1)."""
    variance = max(squared_error / observations, 1e-12)  # A perfect fit stays finite.
    return -observations / 2 * (math.log(2 * math.pi * variance) + 1)


def evidence_grade(bic_difference: float) -> str:
    """Raftery's (1995) words for how much a difference in BIC says."""
    grades = {10: "very strong", 6: "strong", 2: "positive"}
    return next((grade for least, grade in grades.items() if bic_difference > least), "weak")
