import numpy as np
import pytest
from django.urls import reverse

from knowzones.apps.courses.api import Course, courses_of
from knowzones.apps.demo.api import PLANTED_GAP, create_demo, ensure_demo
from knowzones.apps.demo.content import read_content
from knowzones.apps.demo.simulation import SEED, simulate
from knowzones.apps.exams.api import exams_of
from knowzones.apps.graphs.api import chapters_of, ontology_of
from knowzones.apps.responses.api import evidence_of
from knowzones.engine.zones.assessment import infer
from knowzones.engine.zones.vocabulary import Zone


@pytest.fixture
def demo(db):
    return create_demo(None)


def test_the_course_has_every_kind_of_content_and_says_it_is_simulated(demo):
    evidence = evidence_of(demo).evidence
    assert demo.simulated
    assert all("simulated" in name for name in (demo.name, *evidence.exams))
    assert [exam.unmapped_count for exam in exams_of(demo)] == [0, 0]
    assert len(evidence.students) == 150
    assert len({student.section for student in demo.students.all()}) == 3
    assert {link.level for link in evidence.links} == {2, 3, 4, 5, 6}
    assert {statement.kind for statement in ontology_of(demo)} == {"class", "part", "instance"}
    assert {q.purpose for q in evidence.questions} == {"open", "direct"}
    assert "choice" in {q.format for q in evidence.questions}
    assert set(evidence.tags["shown"]) == {True, False}
    assert np.isnan(evidence.points).sum(axis=0).tolist() == [4] * len(evidence.questions)
    assert (evidence.points % 1 == 0.5).any()
    # A misspelt name in the data file would be a concept that no chapter teaches.
    assert {skill.concept for skill in infer(evidence).graph.skills} == set(chapters_of(demo))


def test_every_zone_is_well_filled(demo):
    zones = infer(evidence_of(demo).evidence).zones
    for zone in (Zone.VKS, Zone.VNS, Zone.DKS, Zone.PKS, Zone.PNS, Zone.DNS):
        assert (zones == zone).mean() > 0.03, zone
        assert (zones == zone).any(axis=0).sum() >= 10, zone


def test_the_planted_gap_is_the_prerequisite_most_often_verified_missing(demo):
    result = infer(evidence_of(demo).evidence)
    prerequisites = {position for needs in result.graph.needs for position in needs}
    missing = (result.zones == Zone.VNS).sum(axis=0)
    second, first = sorted(prerequisites, key=missing.__getitem__)[-2:]
    assert result.graph.skills[first] == PLANTED_GAP
    assert missing[first] > 1.5 * missing[second]


def test_students_learn_between_the_exams():
    content = read_content()
    before, after = (sitting.known for sitting in simulate(content, np.random.default_rng(SEED)))
    examined = {skill for item in content.papers[0].items for skill in item.skills}
    assert all(after[skill].sum() > before[skill].sum() for skill in examined)


def test_every_copy_is_the_same(demo):
    first, second = evidence_of(demo).evidence, evidence_of(create_demo(None)).evidence
    np.testing.assert_array_equal(first.points, second.points)
    np.testing.assert_array_equal(first.tags, second.tags)


def test_starting_twice_before_any_account_makes_one_course_with_no_member(db):
    assert ensure_demo() == ensure_demo() == Course.objects.get(memberships=None)


def test_starting_with_accounts_gives_it_to_the_first(instructor, grader):
    assert ensure_demo() == ensure_demo() == courses_of(instructor).get(simulated=True)
    assert not courses_of(grader).filter(simulated=True)


def test_the_button_gives_each_user_one_copy_of_their_own(client_of, instructor, outsider):
    url = reverse("demo:create")
    assert url in client_of(instructor).get("/").text  # Though they have a course already.
    assert client_of(instructor).get(url).status_code == 405
    first, again, other = (client_of(u).post(url).url for u in (instructor, instructor, outsider))
    assert first == again != other
    assert client_of(outsider).get(first).status_code == 404
