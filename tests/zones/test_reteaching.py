import numpy as np
import pytest

from knowzones.apps.demo.api import PLANTED_GAP
from knowzones.apps.demo.content import read_content
from knowzones.apps.demo.simulation import STUDENTS, simulate
from knowzones.engine.zones.assessment import Settings, infer
from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.history import history_of
from knowzones.engine.zones.reteaching import Reteaching
from knowzones.engine.zones.rules import zones_of
from knowzones.engine.zones.vocabulary import Link, Skill, Zone


def evidence_of(links, questions, *marks):
    """Concepts are letters: "AB" is a link from A to B, or a question on both."""
    return Evidence(
        tuple(map(str, range(len(marks)))),
        tuple(Question(each, tuple(map(Skill, each))) for each in questions.split()),
        np.array([[np.nan if mark == "-" else int(mark) for mark in row] for row in marks], float),
        links=tuple(Link(*link) for link in links.split()),
    )


def reteaching_of(evidence):
    graph = SkillGraph.of(evidence)
    return Reteaching(graph, zones_of(evidence, graph))


def ranked(reteaching):
    return [(t.skill.concept, t.weight, t.students.tolist()) for t in reteaching.topics]


def test_the_cause_comes_before_what_is_failed_most():
    found = reteaching_of(evidence_of("AB AC", "A B C", "000", "000", "101", "111", "---"))
    assert ranked(found) == [("A", 6, [0, 1]), ("B", 1, [2])]
    assert found.held_back(found.topics[0]) == [(Skill("B"), 2), (Skill("C"), 2)]


def test_two_causes_share_what_they_hold_back():
    found = reteaching_of(evidence_of("AC BC", "A B C", "000", "100"))
    assert ranked(found) == [("B", 3.5, [0, 1]), ("A", 1.5, [0])]
    assert [(skill.concept, list(who)) for skill, who in found.groups] == [("B", [0, 1])]


def test_a_known_skill_between_two_gaps_keeps_them_apart():
    found = reteaching_of(evidence_of("AB BC", "A B C", "010"))
    assert ranked(found) == [("A", 1, [0]), ("C", 1, [0])]
    assert found.held_back(found.topics[0]) == []


def test_an_untested_prerequisite_is_the_cause_only_of_two_gaps():
    both = reteaching_of(evidence_of("AB AC", "B C", "00"))
    assert ranked(both) == [("A", 2.5, [0])]
    assert both.topics[0].verified == 0
    one = reteaching_of(evidence_of("AB AC", "B C", "0-"))
    assert ranked(one) == [("B", 1, [0])]
    assert one.suspects(one.topics[0]) == [(Skill("A"), 1)]


def applied(links, marks):
    """One question for each of A, B, C and D, at Apply."""
    questions = tuple(Question(each, (Skill(each, 3),)) for each in "ABCD")
    return reteaching_of(Evidence(("0",), questions, np.array([marks], float), links=links))


def test_a_prerequisite_tested_only_at_apply_is_the_cause_despite_a_lucky_answer():
    found = applied((Link("A", "B"), Link("A", "C"), Link("A", "D")), [0, 0, 0, 1])
    assert [(topic.skill, topic.weight) for topic in found.topics] == [(Skill("A", 3), 3)]
    assert found.held_back(found.topics[0]) == [(Skill("B", 3), 1), (Skill("C", 3), 1)]


def test_concepts_that_need_each_other_to_be_applied_are_each_a_root():
    found = applied((Link("A", "B", 3), Link("B", "A", 3)), [0, 0, 1, 1])
    assert {topic.skill for topic in found.topics} == {Skill("A", 3), Skill("B", 3)}


def test_with_no_links_the_most_missed_is_first_and_a_joint_failure_counts_half():
    found = reteaching_of(evidence_of("", "A B CD", "101", "001", "110"))
    assert ranked(found) == [("B", 2, [0, 1]), ("A", 1, [1]), ("C", 0.5, [2]), ("D", 0.5, [2])]
    perfect = reteaching_of(evidence_of("", "A", "1"))
    assert (
        perfect.topics
        == perfect.groups
        == perfect.study_order(0, np.zeros(len(perfect.graph)))
        == []
    )


def test_a_study_order_has_gaps_then_what_is_ready_and_never_skips_a_prerequisite():
    found = reteaching_of(evidence_of("AB BC CD EF", "G E B C", "0100"))

    def order(probability):
        steps = found.study_order(0, np.full(len(found.graph), probability))
        return "".join(found.graph.skills[n].concept for n in steps)

    assert order(0.79) == "ABCGFD"
    failed = {found.graph.skills[n].concept for n in np.flatnonzero(found.zones[:, 0] == Zone.VNS)}
    assert set(order(0.8)) == failed != set()


def demo_evidence(seed):
    content = read_content()
    items = [(n, item) for n, paper in enumerate(content.papers) for item in paper.items]
    column = {id(item): at for at, (_, item) in enumerate(items)}
    points = np.full((STUDENTS, len(items)), np.nan)
    for sitting in simulate(content, np.random.default_rng(seed)):
        for script in sitting.scripts:
            points[script.student, column[id(script.item)]] = script.points
    questions = tuple(Question(item.name, item.skills, item.maximum, exam=n) for n, item in items)
    students = tuple(map(str, range(STUDENTS)))
    return Evidence(students, questions, points, links=tuple(content.links), exams=("1", "2"))


@pytest.mark.parametrize("seed", range(10))
def test_the_planted_gap_is_first_in_any_simulated_class(seed):
    assert reteaching_of(demo_evidence(seed)).topics[0].skill == PLANTED_GAP


def test_history_has_the_zones_after_each_exam_that_was_sat():
    questions = tuple(Question(f"Q{n}", (Skill("A"),), exam=n) for n in range(3))
    points = np.array([[0, np.nan, 1], [0, np.nan, 1], [1, np.nan, 0], [np.nan, np.nan, 1]])
    evidence = Evidence(tuple("wxyz"), questions, points, exams=("First", "Draft", "Last"))
    first, last = history_of(infer(evidence, Settings("published")))
    assert (first.exam, first.students, last.exam, last.students) == ("First", 3, "Last", 4)
    assert first.counts[0, [Zone.VKS, Zone.VNS, Zone.NONE]].tolist() == [1, 2, 0]
    assert (last.closed.tolist(), last.opened.tolist()) == ([2], [1])
