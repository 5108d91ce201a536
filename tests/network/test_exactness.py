from dataclasses import replace

import numpy as np
import pytest

from benchmarks.simulated import simulated_class
from knowzones.engine.zones.assessment import infer
from knowzones.engine.zones.evidence import TAG, Evidence, Question
from knowzones.engine.zones.network import posterior as module
from knowzones.engine.zones.network.posterior import DOUBT, posterior
from knowzones.engine.zones.vocabulary import Link, Skill
from tests.network.enumeration import enumerate_posterior
from tests.network.test_learning import class_of


def untidy_class(seed):
    """Loops, partial marks, blanks, tags, and a first exam with two of the questions."""
    evidence = simulated_class(students=25, skills=7, questions=12, seed=seed)
    rng = np.random.default_rng(seed)
    points = abs(evidence.points - rng.choice([0, 0, 0.2, 0.45], evidence.points.shape))
    tags = [(student, rng.integers(12), 0, rng.random() < 0.6) for student in range(0, 25, 2)]
    questions = [replace(each, exam=int(at > 1)) for at, each in enumerate(evidence.questions)]
    return replace(
        evidence,
        points=points,
        tags=np.array(tags, TAG),
        questions=tuple(questions),
        exams=("First", "Second"),
    )


def errors(evidence):
    model = infer(evidence).model
    found = posterior(model, evidence)
    skills, answers = (each.clip(DOUBT, 1 - DOUBT) for each in enumerate_posterior(model, evidence))
    return abs(found.probabilities - skills), abs(found.predictions - answers)


@pytest.fixture
def by_propagation(monkeypatch):
    monkeypatch.setattr(module, "EXACT_WITHIN", 0)


@pytest.mark.parametrize("seed", range(4))
def test_a_small_course_is_exact(seed):
    assert max(each.max() for each in errors(untidy_class(seed))) < 1e-5


@pytest.mark.parametrize("seed", range(2))
def test_three_exams_with_many_absences_are_exact(seed):
    asked = ["A", "AB", "BC", "A", "B", "C", "AB", "BC"]
    rng = np.random.default_rng(seed)
    points = rng.choice([0, 0.8, 1, np.nan, np.nan, np.nan], (40, len(asked)))
    tags = [(student, 1, student % 2, student % 3) for student in range(0, 40, 3)]
    evidence = class_of(points, asked, links=["AD"], tags=tags, exams=[0, 0, 0, 1, 1, 2, 2, 2])
    assert max(each.max() for each in errors(evidence)) < 1e-5


@pytest.mark.parametrize("seed", range(4))
def test_propagation_is_close_on_loops(seed, by_propagation):
    skills, answers = errors(untidy_class(seed))
    assert 1e-6 < skills.mean() < 0.02
    assert answers.mean() < 0.02


def test_propagation_is_exact_without_loops(by_propagation, monkeypatch):
    monkeypatch.setattr(module, "ROUNDS", 30)
    links = tuple(Link(*pair) for pair in ("AD", "BD", "CD", "DE", "FG"))
    asked = ("A", "B", "D", "D", "EFH", "H", "C")
    questions = tuple(Question(name, tuple(map(Skill, name))) for name in asked)
    points = np.random.default_rng(0).choice([0, 0.3, 1, 1, np.nan], (30, len(asked)))
    evidence = Evidence(tuple(map(str, range(30))), questions, points, links=links)
    assert max(each.max() for each in errors(evidence)) < 1e-5


def test_any_twelve_skills_are_exact():
    rng = np.random.default_rng(0)
    asked = [rng.choice(list("ABCDEFGHIJKL"), 4, replace=False) for _ in range(60)]
    questions = tuple(Question(str(at), tuple(map(Skill, on))) for at, on in enumerate(asked))
    evidence = Evidence(tuple("abc"), questions, rng.integers(2, size=(3, 60)).astype(float))
    assert errors(evidence)[0].max() < 1e-5
