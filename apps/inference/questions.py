"""What a run learnt about each question."""

from itertools import compress
from typing import NamedTuple

from knowzones.engine.zones.network.notes import rated_questions

from .result import Result


class QuestionRates(NamedTuple):
    guess: float  # The chance of a right answer from a student who lacks one of its skills or more.
    slip: float  # The chance of a wrong answer from a student who knows them all.
    marks: int  # How many marks the two were learnt from.


def question_rates(result: Result) -> dict[int, QuestionRates]:
    """By question id, for each of the `rated_questions`. The published method learns none."""
    model = result.assessment.model
    if model is None:
        return {}
    rates = map(QuestionRates, model.guess.tolist(), model.slip.tolist(), model.marks.tolist())
    rated = rated_questions(result.assessment.evidence)
    return dict(compress(zip(result.question_ids, rates, strict=True), rated))
