from dataclasses import replace
from itertools import combinations, product
from math import log2

import numpy as np
import pytest

from benchmarks.checks import checked, finds_link, finds_question, simulated
from benchmarks.curriculum import gated, paced, simulate
from knowzones import InputError
from knowzones.engine.zones.assessment import Settings, infer
from knowzones.engine.zones.evidence import TAG, Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.rules import zones_of
from knowzones.engine.zones.validation.footprint import REACHED, Bank
from knowzones.engine.zones.validation.holding_out import WEAKEST_FIRST, Plan, held_out
from knowzones.engine.zones.validation.matching import Study
from knowzones.engine.zones.validation.telling import Telling, information
from knowzones.engine.zones.vocabulary import Link, Skill, Zone
from knowzones.reports.page import Report
from knowzones.verbs.validation import Validation

PUBLISHED = Settings("published")


def random_course(seed, students=6):
    """Seven concepts, two levels, two exams, blanks and tags."""
    rng = np.random.default_rng(seed)
    pairs = [pair for pair in combinations("ABCDEFG", 2) if rng.random() < 0.3]
    skills = [Skill(*each) for each in product("ABCDEFG", (2, 3))]
    questions = tuple(
        Question(
            f"Q{at}", tuple(skills[s] for s in rng.permutation(14)[: 1 + at % 2]), exam=at // 5
        )
        for at in range(8)
    )
    tags = np.array([(s, 3, k, rng.random() < 0.5) for s in (0, 1) for k in (0, 1)], TAG)
    points = rng.choice([0, 1, 1, np.nan], (students, 8))
    links = tuple(Link(*pair, int(rng.integers(2, 4))) for pair in pairs)
    return Evidence(tuple(map(str, range(students))), questions, points, tags, links, ("1", "2"))


@pytest.mark.parametrize("seed", range(6))
def test_matching_counts_what_deleting_each_question_would(seed):
    evidence, expected = random_course(seed), {}
    graph = SkillGraph.of(evidence)
    for at, question in enumerate(evidence.questions):
        gone = [
            q for q, each in enumerate(evidence.questions) if q == at or each.exam > question.exam
        ]
        points, tags = evidence.points.copy(), evidence.tags
        points[:, gone] = np.nan
        rest = replace(evidence, points=points, tags=tags[~np.isin(tags["question"], gone)])
        for student, zones in enumerate(zones_of(rest, graph)):
            own = [t for t in tags.tolist() if t[:2] == (student, at)]
            pieces = [([question.skills[skill]], shown) for *_, skill, shown in own]
            if not own and not np.isnan(mark := evidence.points[student, at]):
                pieces = [(question.skills, mark == 1)]
            for skills, passed in pieces:
                zone = min((Zone(zones[graph.index[s]]) for s in skills), key=WEAKEST_FIRST.index)
                expected.setdefault(zone.name, []).append(passed)
    found = Study(infer(evidence, PUBLISHED), PUBLISHED).matching()
    assert {each.zone: (each.answers, each.passed) for each in found.zones} == {
        zone: (len(passes), round(np.mean(passes), 6)) for zone, passes in expected.items()
    }
    known = [passed for zone in ("VKS", "DKS", "PKS") for passed in expected.get(zone, ())]
    gaps = [passed for zone in ("VNS", "DNS", "PNS") for passed in expected.get(zone, ())]
    assert found.counts == [known.count(1), gaps.count(0), known.count(0), gaps.count(1)]


@pytest.mark.parametrize("settings", [Settings(), PUBLISHED])
@pytest.mark.parametrize("question", [2, 3])
def test_an_answer_has_no_effect_on_what_is_expected_of_it(settings, question):
    def cases(right):
        evidence = random_course(1, students=12)
        evidence.points[0, question] = right
        evidence.tags["shown"][:2] = right if question == 3 else True
        plan = Plan.of(evidence)
        found = held_out(infer(evidence, settings), settings, plan, plan.turns(evidence))
        return found[(found["student"] == 0) & (found["question"] == question)]

    right, wrong = cases(1), cases(0)
    assert right["passed"].any()
    assert not wrong["passed"].any()
    inferred = ["zone", "known", "expected", "weakest"]
    assert right[inferred].tolist() == wrong[inferred].tolist()


def test_open_against_direct_gives_the_published_combination():
    questions = (
        Question("Open", (Skill("B"),), format="choice", purpose="open"),
        Question("Direct", (Skill("A"),), format="choice", purpose="direct"),
    )
    evidence = Evidence(("23",), questions, np.array([[0.0, 1]]), links=(Link("A", "B"),))
    study = Study(infer(evidence, PUBLISHED), PUBLISHED)
    assert study.matching().direct
    assert study.matching().matches == [("Derived", 2, 0, 0, 0, 1, 0)]
    (found,) = study.comparisons(0)
    assert found[4:] == pytest.approx((0.23, 0.87, 0.67), abs=0.005)


@pytest.mark.parametrize("exams", [(0, 0, 1, 1), (1, 0, 2, 2)])
def test_direct_questions_are_not_judged_by_what_was_learnt_later(exams):
    questions = tuple(
        Question(str(at), (Skill("A"),), purpose=("open", "direct")[at % 2], exam=exam)
        for at, exam in enumerate(exams)
    )
    evidence = Evidence(("Ana",), questions, np.array([[0.0, 0, 1, 1]]), exams=tuple("abc"))
    study = Study(infer(evidence, PUBLISHED), PUBLISHED)
    assert study.matching().counts == [1, 1, 0, 0]
    assert [(each.zone, each.questions[0]) for each in study.comparisons(0)] == [("VKS", "3")]


def test_a_large_class_is_sampled_and_says_so():
    evidence = simulated(paced, 200, 0)
    validation = Validation(infer(evidence, PUBLISHED), PUBLISHED, effort=36 * 50)
    assert validation.matching_by_zone.answers.sum() == 36 * 50
    assert "sample, 25% of the answers" in validation.sections()[0].lead


@pytest.mark.parametrize("settings", [Settings(), PUBLISHED])
@pytest.mark.parametrize(("students", "mark"), [(30, 1), (30, 0), (1, 1), (30, np.nan)])
@pytest.mark.filterwarnings("error")
def test_a_class_that_says_little_raises_no_alarm(settings, students, mark):
    evidence = simulated(gated, students, 0)
    evidence.points[:] = mark
    validation = Validation(infer(evidence, settings), settings)
    assert validation.summary["links_contradicted"] == validation.summary["questions_doubted"] == 0
    assert not any(table.isna().any(axis=None) for table in validation.tables.values())
    assert validation.calibration.expected.between(0, 1, inclusive="neither").all()
    assert Report("", "", validation.sections()).html()


def test_the_chooser_is_as_good_as_trying_every_exam_nearly_always():
    shortfalls = []
    for seed in range(12):
        evidence = replace(random_course(seed), tags=np.empty(0, TAG))
        bank = Bank(evidence)

        def size(exam, evidence=evidence, bank=bank):
            points = np.where(np.isin(range(8), exam), 1, np.nan)[None]
            zones = zones_of(replace(evidence, students=("",), points=points), bank.graph)
            return np.isin(zones, REACHED).sum()

        choices = bank.best(range(8), 3)
        exam = [choice.position for choice in choices]
        assert [c.footprint for c in choices] == [size(exam[: n + 1]) for n in range(3)]
        assert sum(each.footprint for each in bank.footprint(exam)) == size(exam)
        shortfalls.append(max(map(size, combinations(range(8), 3))) - size(exam))
        assert bank.fewest(range(8), size(range(8)))[-1].footprint == size(range(8))
    assert sum(shortfalls) <= 1


def test_an_exchange_undoes_a_greedy_first_choice():
    asked = ["ABDE", "ABC", "DEF"]
    questions = tuple(Question(each, tuple(map(Skill, each))) for each in asked)
    bank = Bank(Evidence((), questions, np.empty((0, 3))))
    assert [choice.question for choice in bank.best(range(3), 2)] == ["ABC", "DEF"]
    assert len(bank.fewest(range(3), 6)) == 2
    with pytest.raises(InputError, match="1 to 6, not 7"):
        bank.fewest(range(3), 7)


def test_information_is_the_mutual_information_of_the_joint_table():
    for ready, guess, slip in [(0.5, 0.2, 0.1), (0.9, 0.3, 0.05), (0.4, 0.5, 0.5)]:
        joint = np.array([[1 - slip, slip], [guess, 1 - guess]]) * [[ready], [1 - ready]]
        apart = np.outer(joint.sum(1), joint.sum(0))
        expected = sum(p * log2(p / q) for p, q in zip(joint.flat, apart.flat, strict=True))
        assert information(ready, guess, slip) == pytest.approx(expected, abs=1e-9)


def test_the_most_telling_question_is_on_what_is_still_in_doubt():
    questions = tuple(Question(f"{c}{n}", (Skill(c),)) for c in "AB" for n in range(4))
    rng = np.random.default_rng(0)
    points = 1.0 * ((rng.random((80, 2)) < 0.5).repeat(4, axis=1) ^ (rng.random((80, 8)) < 0.1))
    points[0] = [1, 1, 1, 1, 1, 0, np.nan, np.nan]
    assessment = infer(Evidence(tuple(map(str, range(80))), questions, points))
    telling = Telling(assessment, np.array([0]))
    assert {each.question[0] for each in telling.questions(0, 4)} == {"B"}
    assert telling.skills(0, 1)[0].concept == "B"


@pytest.mark.parametrize("process", [gated, paced])
def test_checks_seldom_doubt_a_sound_course_and_find_planted_faults(process):
    classes = [simulated(process, 1000, seed) for seed in range(100, 110)]
    clean = [checked(each) for each in classes]
    assert all(len(each.links) == 11 for each in clean)
    assert sum(bool(each.doubted_links or each.doubted_questions) for each in clean) <= 1
    assert sum(finds_link(each, Link("E", "I")) for each in classes) >= 7
    assert sum(finds_question(each, "D", "I") for each in classes) >= 7


def test_a_question_is_not_doubted_for_having_only_distant_mates():
    links = [Link(f"{strand}{n}", f"{strand}{n + 1}") for strand in "ABCD" for n in range(30)]
    for seed in range(3):
        assert not checked(simulate(links, gated, 2000, seed).evidence).doubted_questions


def test_a_wrong_key_and_a_coin_toss_are_told_apart():
    evidence = simulated(paced, 3000, 0)
    evidence.points[:, 9] = 1 - evidence.points[:, 9]
    evidence.points[:, 20] = np.random.default_rng(0).random(3000) < 0.5
    checks = checked(evidence)
    assert (checks.students, checks.class_size) == (2000, 3000)
    assert {each.position: each.finding for each in checks.doubted_questions} == {
        9: "backwards",
        20: "unrelated",
    }


def test_learning_between_exams_contradicts_no_link():
    questions = tuple(
        Question(c, (Skill(c),), exam=e) for e, c in enumerate("AB") for _ in range(3)
    )
    points = np.tile([0.0, 0, 0, 1, 1, 1], (100, 1))
    evidence = Evidence(("",) * 100, questions, points, links=(Link("A", "B"),), exams=("1", "2"))
    assert checked(evidence).links == []
