"""What a run learnt about each question."""

from typing import NamedTuple

from .result import Result


class QuestionRates(NamedTuple):
    guess: float  # The chance of a right answer from a student who lacks one of its skills or more.
    slip: float  # The chance of a wrong answer from a student who knows them all.
    marks: int  # How many marks the two were learnt from.


def question_rates(result: Result) -> dict[int, QuestionRates]:
    """By question id, for each question with marks. The published method learns none."""
    model = result.assessment.model
    if model is None:
        return {}
    rates = map(
        QuestionRates, model.guess.tolist(), model.slip.tolist(), model.marks.tolist(), strict=True
    )
    return {pk: each for pk, each in zip(result.question_ids, rates, strict=True) if each.marks}
