"""The matching study: how often zones agree with answers that they were not inferred from."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.progress import Progress, silent
from knowzones.engine.zones import published
from knowzones.engine.zones.assessment import Assessment, Settings
from knowzones.engine.zones.sampling import Rows, drawn, question_names
from knowzones.engine.zones.validation.holding_out import WEAKEST_FIRST, Plan, held_out
from knowzones.engine.zones.vocabulary import Zone

# Each kind of inference, with the zones in which it expects a pass and a failure.
KINDS = {
    "Verified": (Zone.VKS, Zone.VNS),
    "Derived": (Zone.DKS, Zone.DNS),
    "Potential": (Zone.PKS, Zone.PNS),
}
BANDS = 10

# Inferences, one for each student and round, that a study may make on a course of `PLAIN_SIZE`.
QUICK, THOROUGH = 3_000, 60_000
PLAIN_SIZE = 100  # Skills and questions.
FEWEST = 600  # Inferences in a sample, however large the course.


class Match(NamedTuple):
    """In each pair the first is what was inferred and the second what was answered."""

    kind: str
    level: int
    right_right: int
    wrong_wrong: int
    right_wrong: int
    wrong_right: int
    agreement: float


class ZoneOutcome(NamedTuple):
    zone: str
    answers: int
    passed: float
    expected: float


class Band(NamedTuple):
    """Answers that were given a similar chance."""

    expected: float
    passed: float
    answers: int


class Comparison(NamedTuple):
    """Three probabilities that one student knows one skill."""

    concept: str
    level: int
    zone: str  # As inferred without the questions.
    questions: str
    inferred: float
    direct: float
    combined: float


@dataclass(frozen=True)
class Matching:
    direct: bool  # Open against direct questions, rather than each question in turn.
    share: float  # Of the answers that could be held out. Below 1, they were drawn at random.
    matches: list[Match]
    zones: list[ZoneOutcome]
    bands: list[Band]

    @property
    def answers(self) -> int:
        return sum(each.answers for each in self.zones)

    @property
    def counts(self) -> list[int]:
        """1-1, 0-0, 1-0 and 0-1 over all kinds and levels."""
        return [sum(each[at] for each in self.matches) for at in (2, 3, 4, 5)]  # type: ignore[misc]

    @property
    def agreement(self) -> float | None:
        return sum(self.counts[:2]) / sum(self.counts) if self.matches else None

    @property
    def baseline(self) -> float | None:
        """The agreement of expecting the commoner outcome of those answers every time."""
        hit, rejected, missed, surprised = self.counts
        return max(hit + surprised, rejected + missed) / sum(self.counts) if self.matches else None

    @property
    def calibration_error(self) -> float | None:
        gaps = sum(abs(band.passed - band.expected) * band.answers for band in self.bands)
        return gaps / self.answers if self.bands else None


class Study:
    """The held-out answers of one student, or as many of the class's as `effort` allows."""

    def __init__(
        self,
        assessment: Assessment,
        settings: Settings,
        *,
        student: int | None = None,
        effort: int = QUICK,
        progress: Progress = silent,
    ) -> None:
        evidence = assessment.evidence
        self._assessment, self._settings = assessment, settings
        self._plan = Plan.of(evidence)
        possible = self._plan.turns(evidence)
        turns = np.zeros_like(possible)
        if student is None:
            size = max((len(assessment.graph) + len(evidence.questions)) / PLAIN_SIZE, 1)
            turns.flat[drawn(np.flatnonzero(possible), max(int(effort / size), FEWEST))] = True
        else:
            turns[student] = possible[student]
        self._share = float(turns.sum() / possible.sum()) if possible.any() else 1.0
        whole = np.flatnonzero((turns == possible).all(axis=1) & possible.any(axis=1))
        # The students who have `comparisons`.
        self.complete: Rows = whole if student is None else np.array([student])
        self._cases = held_out(assessment, settings, self._plan, turns, progress)

    def matching(self) -> Matching:
        # A question needs all its skills, so the weakest stands for it. Which that is was
        # settled without the answer.
        cases = self._cases[self._cases["weakest"]]
        levels = np.array([skill.level for skill in self._assessment.graph.skills])[cases["skill"]]
        zones, passed, expected = cases["zone"], cases["passed"], cases["expected"].astype(float)
        matches = []
        for kind, (known, unknown) in KINDS.items():
            for level in np.unique(levels[np.isin(zones, (known, unknown))]).tolist():
                yes, no = (passed[(zones == zone) & (levels == level)] for zone in (known, unknown))
                a, b, c, d = (int(each.sum()) for each in (yes, ~no, ~yes, no))
                matches.append(Match(kind, level, a, b, c, d, (a + b) / (a + b + c + d)))
        outcomes = [
            ZoneOutcome(zone.name, int(at.sum()), _mean(passed[at]), _mean(expected[at]))
            for zone in reversed(WEAKEST_FIRST)
            if (at := zones == zone).any()
        ]
        band = np.minimum(expected * BANDS, BANDS - 1).astype(int)
        bands = [
            Band(_mean(expected[at]), _mean(passed[at]), int(at.sum()))
            for number in range(BANDS)
            if (at := band == number).any()
        ]
        return Matching(self._plan.direct, self._share, matches, outcomes, bands)

    def comparisons(self, row: int) -> list[Comparison]:
        """For each skill: what the other answers say, what the held-out ones say, and both.

        A skill takes its latest exam. With each question held out in turn, it takes the narrowest
        and then latest question there.
        """
        evidence, skills = self._assessment.evidence, self._assessment.graph.skills
        names, found = question_names(evidence), []
        exams = [question.exam for question in evidence.questions]
        by_skill: dict[int, list[dict]] = {}
        for values in self._cases[self._cases["student"] == row].tolist():
            case = dict(zip(self._cases.dtype.names or (), values, strict=True))
            by_skill.setdefault(case["skill"], []).append(case)
        for skill, cases in sorted(by_skill.items()):
            latest = max(exams[case["question"]] for case in cases)
            cases = [case for case in cases if exams[case["question"]] == latest]
            if not self._plan.direct:
                _, last = max((-case["width"], case["question"]) for case in cases)
                cases = [case for case in cases if case["question"] == last]
            weight = sum(self._weight(case["question"], case["passed"]) for case in cases)
            inferred = cases[0]["known"]
            direct, combined = published.posterior([published.PRIOR, inferred], weight).tolist()
            asked = ", ".join(dict.fromkeys(names[case["question"]] for case in cases))
            chances = (round(each, 4) for each in (inferred, direct, combined))
            found.append(Comparison(*skills[skill], Zone(cases[0]["zone"]).name, asked, *chances))
        return found

    def _weight(self, question: int, passed: bool) -> float:
        asked = self._assessment.evidence.questions[question]
        error = self._settings.error or published.error_of(asked, own=True)
        return float(published.log_odds(1 - error if passed else error))


def _mean(values: NDArray) -> float:
    return round(float(values.mean()), 6)
