"""Figures from Rania Aboalela's PhD defence slides (Kent State University, 2017)."""

import numpy as np
import pandas as pd
import pytest

from knowzones.engine.zones.assessment import Settings, infer
from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.published import error_of, log_odds, posterior
from knowzones.engine.zones.vocabulary import Link, Skill, Zone

BLANK = np.nan
MARKS = {
    "perfect": [1, 1, 1, 1],
    "R31": [0, BLANK, BLANK, BLANK],
    "R32": [0, 1, BLANK, BLANK],
    "R33": [0, 1, 1, BLANK],
    "R34": [0, 1, 0, BLANK],
    "R35": [0, 0, 0, 0],
}
LINKS = [(5, 2, 2), (6, 3, 3), (7, 3, 3), (6, 4, 4), (5, 6, 5), (6, 7, 4), (5, 8, 5), (7, 8, 5)]
SLIDE_31 = Evidence(
    students=tuple(MARKS),
    questions=tuple(
        Question(f"q{number}", (Skill(f"C{number}", level),))
        for number, level in enumerate([6, 2, 3, 4], start=1)
    ),
    points=np.array(list(MARKS.values())),
    links=tuple(Link(f"C{before}", f"C{after}", level) for before, after, level in LINKS),
)


def test_zones_of_the_perfect_student():
    found = infer(SLIDE_31)
    assert dict(zip(found.graph.skills, found.zones[0], strict=True)) == {
        **dict.fromkeys([("C1", 6), ("C2", 2), ("C3", 3), ("C4", 4)], Zone.VKS),
        **dict.fromkeys([("C5", 2), ("C6", 2), ("C7", 2), ("C6", 5), ("C7", 4)], Zone.DKS),
        ("C8", 5): Zone.PKS,
    }


@pytest.mark.parametrize(
    ("prior", "r31_to_r35"),
    [
        (0, [0, 0, 0, 0, 0]),
        (0.25, [0.25, 0.57, 0.84, 0.25, 0.02]),
        (0.5, [0.5, 0.8, 0.94, 0.5, 0.06]),
        (0.75, [0.75, 0.92, 0.98, 0.75, 0.16]),
        (1, [1, 1, 1, 1, 1]),
        ("rate", [0.5, 1, 1, 0.5, 0]),
    ],
)
def test_slide_60(prior, r31_to_r35):
    """The slide prints 0.80 for R32 at three priors; its own formula gives that only at 0.5."""
    found = infer(SLIDE_31, Settings("published", prior=prior, error=0.2))
    chances = found.probabilities[1:, found.graph.index[Skill("C8", 5)]]
    assert chances.tolist() == pytest.approx(r31_to_r35, abs=0.005)


@pytest.mark.parametrize(
    ("inferred_format", "direct_format", "direct_passed", "combined"),
    [("choice", "choice", True, 0.67), ("unclear", "", True, 0.73), ("", "choice", False, 0.04)],
)
def test_slides_64_to_66(inferred_format, direct_format, direct_passed, combined):
    """A failure that bears on a skill through links, combined with a direct answer."""
    inferred = error_of(Question("open", (), format=inferred_format), own=False)
    direct = error_of(Question("direct", (), format=direct_format), own=True)
    weight = log_odds(inferred) + log_odds(1 - direct if direct_passed else direct)
    assert posterior(0.5, weight) == pytest.approx(combined, abs=0.005)


def test_zones_tell_true_skills_apart_in_a_simulated_class(shared):
    marks, tested, truth = (
        pd.read_csv(shared / "exams" / "dtmr_simulated" / f"{name}.csv", index_col=0)
        for name in ("marks", "map", "true_skills")
    )
    questions = tuple(
        Question(name, tuple(map(Skill, tested.columns[tested.loc[name] == 1]))) for name in marks
    )
    found = infer(Evidence(tuple(marks.index), questions, marks.to_numpy(float)))
    known = truth.loc[marks.index, [skill.concept for skill in found.graph.skills]].to_numpy()
    shares = [known[found.zones == zone].mean() for zone in (Zone.VKS, Zone.MIXED, Zone.VNS)]
    assert shares == pytest.approx([0.89, 0.52, 0.08], abs=0.005)
