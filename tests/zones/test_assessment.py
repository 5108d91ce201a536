"""Small courses whose zones and words can be checked by eye."""

import subprocess
import sys

import numpy as np
import pytest

from knowzones.engine.progress import Cancelled
from knowzones.engine.zones.assessment import METHODS, Settings, infer
from knowzones.engine.zones.evidence import TAG, Evidence, Question
from knowzones.engine.zones.reasons import Step, basis, explain
from knowzones.engine.zones.vocabulary import Link, Skill, Zone
from knowzones.errors import InputError


def student(*answers, links=(), tags=()):
    """One student's evidence. An answer is the concepts of its question, then the points."""
    questions = tuple(
        Question(f"Q{number}", tuple(map(Skill, answer[:-1])))
        for number, answer in enumerate(answers, start=1)
    )
    points = np.array([[answer[-1] for answer in answers]], float)
    return Evidence(("Ada",), questions, points, np.array(list(tags), TAG), tuple(links))


def reasons(evidence):
    return {reason.skill.concept: reason for reason in explain(infer(evidence), 0)}


def told(evidence):
    return {concept: (each.zone.name, each.words) for concept, each in reasons(evidence).items()}


@pytest.mark.parametrize(
    ("points", "maximum", "pass_share", "zone"),
    [
        (3, 5, 0.6, Zone.VKS),
        (55, 100, 0.55, Zone.VKS),
        (0.7 - 0.4, 0.5, 0.6, Zone.VKS),
        (2.999, 5, 0.6, Zone.VNS),
        (0, 5, 0, Zone.VKS),
        (np.nan, 5, 0.6, Zone.NONE),
    ],
)
def test_the_pass_share_itself_passes(points, maximum, pass_share, zone):
    question = Question("Q1", (Skill("A"),), maximum, pass_share)
    assert infer(Evidence(("Ada",), (question,), np.array([[points]], float))).zones[0, 0] == zone


def test_one_who_cannot_borrow_can_still_subtract():
    evidence = student(("Subtract", 1), *[("Subtract", "Borrow", 0)] * 2)
    assert told(evidence) == {
        "Borrow": ("VNS", "Failed Q2 and Q3, where this is the weakest skill tested."),
        "Subtract": (
            "MIXED",
            "Passed Q1 but failed Q2 and Q3: too few passes to verify this skill, "
            "and too few failures pointing at it for a gap.",
        ),
    }


def test_a_failure_on_two_equal_skills_blames_neither():
    words = "Failed Q1, but another skill could be the cause."
    assert told(student(("A", "B", 0))) == {"A": ("DNS", words), "B": ("DNS", words)}


def test_tags_replace_the_mark():
    evidence = student(("A", "B", "C", 1), tags=[(0, 0, 0, True), (0, 0, 1, False)])
    found = reasons(evidence)
    assert [found[concept].zone for concept in "ABC"] == [Zone.VKS, Zone.VNS, Zone.NONE]
    assert found["B"].words == "Failed Q1 (grader’s tag)."
    assert [(each.passed, each.points, each.tagged) for each in found["B"].pieces] == [
        (False, 1, True)
    ]


def test_the_latest_exam_with_a_piece_counts():
    questions = tuple(Question("1", (Skill("A"),), exam=exam) for exam in range(3))
    points = np.array([[0, 1, np.nan]])
    evidence = Evidence(("Ada",), questions, points, exams=("Quiz", "Midterm", "Final"))
    assert told(evidence) == {"A": ("VKS", "Passed question 1 of Midterm.")}


def test_a_contradiction_names_its_chain_and_stops_the_walk():
    links = [Link("Array", "Tree"), Link("Tree", "Heap"), Link("Heap", "Heapsort")]
    found = reasons(student(("Heapsort", 1), ("Tree", 0), links=links))
    assert found["Tree"].contradiction == (
        "Other evidence contradicts this. Passed Q1 on Heapsort (Understand), "
        "which requires Heap (Understand), which requires this skill."
    )
    assert found["Tree"].chain == (
        Step(Skill("Heap"), Skill("Heapsort"), links[2]),
        Step(Skill("Tree"), Skill("Heap"), links[1]),
    )
    assert found["Array"].zone is Zone.DNS


def test_not_ready_names_the_gap():
    assert told(student(("A", 0), links=[Link("A", "B"), Link("B", "C")]))["C"] == (
        "PNS",
        "Requires B (Understand), which requires A (Understand), a verified gap: failed Q1.",
    )


def test_the_shortest_chain_is_told():
    links = [Link("A", "B"), Link("B", "C"), Link("A", "C")]
    assert [step.link for step in reasons(student(("C", 1), links=links))["A"].chain] == links[2:]


def test_a_long_chain_is_shortened_in_words_only():
    links = [Link(f"C{at}", f"C{at + 1}") for at in range(1200)]
    reason = reasons(student(("C1200", 1), links=links))["C0"]
    assert len(reason.chain) == 1200
    assert "which requires 1195 more skills in turn, which requires C2 " in reason.words


def test_hundreds_of_answers_on_one_skill():
    evidence = student(*[("A", 1)] * 300, *[("A", 0)] * 200, *[("B", 0)] * 400)
    assert told(evidence)["B"] == ("VNS", "Failed Q501, Q502, Q503, Q504, Q505 and 395 more.")
    found = infer(evidence, Settings("published", error=1e-300))
    assert found.zones.tolist() == [[Zone.VKS, Zone.VNS]]
    assert found.probabilities.tolist() == [[1, 0]]


def test_mean_probability_of_each_zone():
    found = infer(student(("A", 1), ("B", 1), ("B", 1), ("C", 0)), Settings("published"))
    expected = {Zone.VKS: (0.9 + 81 / 82) / 2, Zone.VNS: 0.1}
    assert found.mean_probabilities(0) == found.mean_probabilities() == pytest.approx(expected)


@pytest.mark.parametrize("students", [(), ("Ada",)])
@pytest.mark.parametrize("links", [(), (Link("A", "B"),)])
@pytest.mark.parametrize("method", METHODS)
def test_a_course_with_no_questions_yet(students, links, method):
    evidence = Evidence(students, (), np.empty((len(students), 0)), links=links)
    found = infer(evidence, Settings(method))
    assert found.zones.shape == basis(found).codes.shape == (len(students), 2 * len(links))
    assert not found.zones.any()
    assert (abs(found.probabilities - 0.5) <= (0.3 if method == "network" else 0)).all()
    if students:
        assert len(explain(found, 0)) == 2 * len(links)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("method", "guess"),
        *[("prior", value) for value in (-0.1, 1.1, np.nan, "often")],
        *[("error", value) for value in (0, 0.6, np.nan, "low")],
    ],
)
def test_bad_settings_are_refused(name, value):
    with pytest.raises(InputError, match=f"the {name} must be"):
        Settings(**{name: value})


def test_progress_can_cancel():
    def cancel(share, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        infer(student(("A", 1)), progress=cancel)


def test_explaining_loads_nothing_slow():
    script = "import sys, knowzones.engine.zones.reasons; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "scipy", "networkx", "pandas"} & set(loaded)
