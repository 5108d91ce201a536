import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.curriculum import gated, simulate
from benchmarks.simulated import simulated_class
from knowzones.engine.progress import Cancelled
from knowzones.engine.statistics.scores import auc
from knowzones.engine.zones.assessment import infer
from knowzones.engine.zones.evidence import TAG, Evidence, Question
from knowzones.engine.zones.network import fitting, posterior
from knowzones.engine.zones.network.model import HIGH
from knowzones.engine.zones.vocabulary import Link, Skill

NAN = np.nan


def class_of(points, asked, *, links=(), tags=(), exams=None):
    """A question is the letters of its skills, and a link two letters."""
    exams = exams or [0] * len(asked)
    return Evidence(
        students=tuple(map(str, range(len(points)))),
        questions=tuple(
            Question(f"Q{at}", tuple(map(Skill, on)), exam=exam)
            for at, (on, exam) in enumerate(zip(asked, exams, strict=True))
        ),
        points=np.array(points, float),
        tags=np.array(list(tags), TAG),
        links=tuple(Link(*pair) for pair in links),
        exams=tuple(map(str, range(max(exams) + 1))),
    )


def answers_of(known, rng, guess=0.15, slip=0.1):
    return rng.random(known.shape) < np.where(known, 1 - slip, guess)


def test_learns_each_questions_guess_and_slip():
    rng = np.random.default_rng(0)
    guess, slip = rng.uniform(0.05, 0.4, 12), rng.uniform(0.03, 0.25, 12)
    known = (rng.logistic(size=(3000, 2)) < rng.normal(size=(3000, 1))).repeat(6, axis=1)
    model = infer(class_of(answers_of(known, rng, guess, slip), "AAAAAABBBBBB")).model
    assert model.guess == pytest.approx(guess, abs=0.06)
    assert model.slip == pytest.approx(slip, abs=0.06)


def test_a_skill_that_the_class_fails_is_unknown_rather_than_its_question_hard():
    rng = np.random.default_rng(0)
    known = rng.logistic(size=(300, 6)) < rng.normal(size=(300, 1))
    known[:, 0] = False
    assert infer(class_of(answers_of(known, rng), "ABCDEF")).probabilities[:, 0].mean() < 0.2


def test_ability_does_not_explain_a_weak_students_failures_away():
    rng = np.random.default_rng(0)
    right = rng.logistic(size=(300, 24)) < 1.5 + 1.8 * rng.normal(size=(300, 1))
    found = infer(class_of(right, "ABC" * 8)).probabilities
    assert found[right.mean(axis=1) < 0.3].mean() < 0.2


def test_tested_and_untested_skills_are_calibrated_on_a_graph_with_loops():
    links = simulated_class(students=1, skills=250, questions=1).links
    evidence, known, tested = simulate(links, gated, students=100, seed=0)
    found = infer(evidence).probabilities
    for skills in (tested, ~tested):
        assert found[:, skills].mean() == pytest.approx(known[:, skills].mean(), abs=0.03)
        assert auc(known[:, skills], found[:, skills]) > 0.9


def test_a_multiple_choice_question_is_expected_to_be_easier_to_guess():
    evidence = class_of([[1, 1], [0, 0]], "AB")
    plain, other = evidence.questions
    found = infer(replace(evidence, questions=(plain, replace(other, format="choice"))))
    assert found.model.guess[1] > found.model.guess[0] + 0.05
    assert found.probabilities[0, 1] < found.probabilities[0, 0]


def test_partial_marks_count_in_part():
    shares = np.linspace(0, 1, 41)
    found = infer(class_of(np.repeat(shares[:, None], 2, axis=1), "AA")).probabilities[:, 0]
    assert (np.diff(found) > 0).all()
    assert found[0] < 0.1 < 0.9 < found[-1]


def test_a_class_that_earns_partial_credit_everywhere_does_not_know_everything():
    rng = np.random.default_rng(0)
    known = rng.logistic(size=(200, 6)) < 1 + rng.normal(size=(200, 1))
    usual = np.where(known, 0.85, 0.5).repeat(3, axis=1)
    found = infer(class_of(rng.beta(8 * usual, 8 - 8 * usual), sorted("ABCDEF" * 3))).probabilities
    assert found[~known].mean() < 0.4 < 0.9 < found[known].mean()


def test_a_blank_is_not_a_zero_and_a_mark_at_the_pass_share_takes_no_side():
    zero, blank, borderline = infer(class_of([[0], [NAN], [0.6]], "A")).probabilities[:, 0]
    assert zero < blank - 0.2
    assert borderline == pytest.approx(blank)


def test_tags_stand_in_for_the_mark_and_two_graders_count_once():
    tags = [(student, 0, skill, skill == 0) for student in (0, 1, 2, 2) for skill in (0, 1)]
    found = infer(class_of([[0], [1], [NAN]], ["AB"], tags=tags))
    assert found.probabilities[0, 0] > 0.7 > 0.3 > found.probabilities[0, 1]
    assert np.allclose(found.probabilities, found.probabilities[0])


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize("tagged", [0, 1])
def test_tagging_only_one_kind_of_answer_misleads_no_rule(tagged, marked):
    rng = np.random.default_rng(0)
    known = rng.logistic(size=(300, 3)) < rng.normal(size=(300, 1))
    points, asked = answers_of(known.repeat(4, axis=1), rng), "AAAABBBBCCCC"
    plain = infer(class_of(points, asked))
    tags = [(*cell, 0, tagged) for cell in np.argwhere(points == tagged)]
    left = points if marked else np.where(points == tagged, NAN, points)
    found = infer(class_of(left, asked, tags=tags))
    assert abs(found.probabilities - plain.probabilities).mean() < 0.06
    assert found.model.guess == pytest.approx(plain.model.guess, abs=0.08)
    assert found.model.slip == pytest.approx(plain.model.slip, abs=0.08)


def test_tags_are_learnt_from_where_every_answer_has_them():
    rng = np.random.default_rng(0)
    known = (rng.random((500, 1)) < 0.6).repeat(6, axis=1)
    shown = answers_of(known, rng, slip=np.array([0.5, *[0.05] * 5]))
    tags = [(*cell, 0, verdict) for cell, verdict in np.ndenumerate(shown)]
    hard, *others = infer(class_of(shown, "AAAAAA", tags=tags)).model.rules[-6:, HIGH]
    assert hard < min(others) - 1


def test_a_resit_barely_moves_those_who_did_not_take_it():
    rng = np.random.default_rng(0)
    known = rng.logistic(size=(100, 2)) < rng.normal(size=(100, 1))
    first, resit = answers_of(known.repeat(4, axis=1), rng), np.full((100, 8), NAN)
    resit[0] = 1
    before = infer(class_of(first, "AAAABBBB", links=["AC"])).probabilities
    both = class_of(
        np.hstack([first, resit]), "AAAABBBB" * 2, links=["AC"], exams=[0] * 8 + [1] * 8
    )
    after = infer(both).probabilities
    assert abs(after - before)[1:, :2].mean() < 0.02
    assert after[0, :2].min() > 0.95


@pytest.mark.parametrize("later", ["", "CCCC"])
def test_those_who_fail_and_skip_the_resit_are_not_credited_with_it(later):
    rng = np.random.default_rng(0)
    known = rng.logistic(size=(100, 2)) < rng.normal(size=(100, 1))
    first, resit = answers_of(known.repeat(4, axis=1), rng), np.full((100, 8), NAN)
    weakest, rest = np.split(first.sum(axis=1).argsort(), [15])
    resit[weakest] = 1
    points = np.hstack([first, resit, rng.random((100, len(later))) < 0.5])
    exams = [0] * 8 + [1] * 8 + [2] * len(later)
    found = infer(class_of(points, "AAAABBBB" * 2 + later, exams=exams)).probabilities[:, :2]
    assert found[rest][~known[rest]].mean() < 0.12
    assert found[weakest].min() > 0.9


@pytest.mark.parametrize("copies", [1, 30])
@pytest.mark.parametrize(("older", "newer"), [(1, 1), (6, 2)])
def test_newer_evidence_outweighs_older(copies, older, newer):
    stories = [[then] * older + [now] * newer for then, now in ((0, 0), (1, 0), (0, 1), (1, 1))]
    exams = [0] * older + [1] * newer
    found = infer(class_of(stories * copies, "A" * len(exams), exams=exams)).probabilities[:4, 0]
    never, forgot, learnt, always = found
    assert never <= forgot < 0.5 < learnt <= always


def test_an_exam_that_nobody_has_sat_takes_nothing_from_the_last():
    sat = infer(class_of([[1], [0]], "A")).probabilities
    drafted = infer(class_of([[1, NAN], [0, NAN]], "AA", exams=[0, 1])).probabilities
    assert drafted == pytest.approx(sat)


@pytest.mark.parametrize("students", [1, 5, 400])
@pytest.mark.parametrize(("mark", "word"), [(1, "right"), (0, "wrong")])
def test_a_class_that_is_all_right_or_all_wrong(students, mark, word):
    found = infer(class_of(np.full((students, 4), mark), ["A", "A", "B", "BC"], links=["AB", "BD"]))
    assert ((found.probabilities > 0) & (found.probabilities < 1)).all()
    assert abs(found.probabilities[:, :2] - mark).max() < 0.25
    assert f"Every answer is {word}" in found.notes[-1]


def test_notes_say_how_few_students_answered():
    assert "Only one student" in infer(class_of([[1, 0], [NAN, NAN]], "AB")).notes[0]
    assert "Nobody has a mark" in infer(class_of([[NAN]], "A")).notes[0]
    assert infer(class_of([[1, 0], [0, 1]] * 10, "AB")).notes == ()


@pytest.mark.parametrize("exact_within", [0, 10**6])
def test_extreme_courses_stay_in_range(monkeypatch, exact_within):
    """One skill has 700 questions and leads to 300 skills, which another needs all of."""
    monkeypatch.setattr(posterior, "EXACT_WITHIN", exact_within)
    many = [chr(0x4E00 + at) for at in range(300)]
    links = [("A", each) for each in many] + [(each, "B") for each in many if not exact_within]
    asked = ["A"] * 700 + many + ["B"]
    halves = np.arange(len(asked)) < 700
    points = [halves, ~halves, halves | True, halves & False, np.arange(len(asked)) % 2]
    found = infer(class_of(points, asked, links=links)).probabilities
    assert ((found > 0) & (found < 1)).all()
    assert found[2].mean() > 0.9 > 0.1 > found[3].mean()


def test_a_question_that_few_of_a_large_class_answered_is_still_learnt(monkeypatch):
    monkeypatch.setattr(fitting, "ENOUGH", 40)
    rng = np.random.default_rng(0)
    points = answers_of((rng.random((2000, 1)) < 0.6).repeat(6, axis=1), rng).astype(float)
    points[:, 5] = np.where(np.arange(2000) < 30, 0, NAN)
    assert infer(class_of(points, "AAAAAA")).model.slip[5] > 0.7


def test_the_result_is_the_same_on_any_number_of_threads(monkeypatch):
    evidence = simulated_class(students=500, skills=150, questions=40)
    results = []
    for threads in (1, 3):
        for module in (fitting, posterior):
            monkeypatch.setattr(module, "thread_pool", lambda n=threads: ThreadPoolExecutor(n))
        results.append(infer(evidence).probabilities)
    assert np.array_equal(*results)


def test_one_changed_mark_barely_moves_other_students():
    evidence = simulated_class(students=700, skills=100, questions=40, blank=0)
    changed = replace(evidence, points=evidence.points.copy())
    changed.points[0, 0] = 1 - changed.points[0, 0]
    assert abs(infer(changed).probabilities - infer(evidence).probabilities)[1:].mean() < 0.002


def test_a_model_applies_to_other_students():
    evidence = simulated_class(students=60, skills=30, questions=20)
    found = infer(evidence)
    some = replace(evidence, students=evidence.students[5:8], points=evidence.points[5:8])
    again = posterior.posterior(found.model, some).probabilities
    assert again == pytest.approx(found.probabilities[5:8], abs=1e-6)


def test_fitting_can_be_cancelled():
    def cancel(share, step):
        if share > 0.2:
            raise Cancelled(step)

    with pytest.raises(Cancelled, match="Learning"):
        infer(class_of([[1]], "A"), progress=cancel)


def test_reading_a_model_loads_no_numba():
    script = "import sys, knowzones.verbs.assess; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
