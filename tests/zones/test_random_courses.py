"""The engine against the plain reading, on random graphs with tags, blanks and several exams."""

from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from knowzones.engine.zones import cohorts
from knowzones.engine.zones.assessment import Settings, infer
from knowzones.engine.zones.evidence import TAG, Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.reasons import basis, explain
from knowzones.engine.zones.rules import zones_of
from knowzones.engine.zones.vocabulary import Link, Skill, Zone
from tests.zones.plain_reading import PlainReading

SEEDS = range(120)
STUDENTS = 12


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(cohorts, "BLOCK", 9)


def random_course(seed):
    random = Random(seed)
    concepts = list("ABCDEFGHI"[: random.randint(2, 9)])
    random.shuffle(concepts)

    def level():
        return random.choice([1, 2, 2, 2, 2, 3, 3, 4, 5, 6])

    def link():
        at = level()
        if at > 2:
            return Link(*random.choices(concepts, k=2), at)
        return Link(*sorted(random.sample(concepts, 2), key=concepts.index), at)

    exams = ("Quiz", "Midterm", "Final")[: random.randint(1, 3)]
    questions = tuple(
        Question(
            f"Q{at}x",
            tuple(Skill(random.choice(concepts), level()) for _ in range(random.randint(0, 3))),
            maximum=random.choice([1, 5, 10]),
            pass_share=random.choice([0.6, 0.6, 0.3, 0.7, 1]),
            format=random.choice(["", "", "choice", "unclear"]),
            exam=random.randrange(len(exams)),
        )
        for at in range(random.randint(1, 10))
    )
    blank, tagged = random.choice([0, 0.2, 0.6]), random.choice([0, 0.2])
    points = [
        [np.nan if random.random() < blank else random.randint(0, q.maximum) for q in questions]
        for _ in range(STUDENTS)
    ]
    tags = [
        (student, at, random.randrange(len(question.skills)), random.random() < 0.5)
        for student in range(STUDENTS)
        for at, question in enumerate(questions)
        if question.skills and random.random() < tagged
        for _ in range(random.randint(1, 3))
    ]
    random.shuffle(tags)
    return Evidence(
        students=tuple(map(str, range(STUDENTS))),
        questions=questions,
        points=np.array(points, float),
        tags=np.array(tags, TAG),
        links=tuple(link() for _ in range(random.randint(0, 14))),
        exams=exams,
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_zones_and_probabilities(seed):
    evidence = random_course(seed)
    prior, error = [0.5, 0.3, "rate", 0, 1][seed % 5], [None, None, 0.15][seed % 3]
    found = infer(evidence, Settings("published", prior=prior, error=error))
    skills = found.graph.skills
    assert np.array_equal(zones_of(evidence, found.graph), found.zones)
    for student in range(STUDENTS):
        plain = PlainReading(evidence, student)
        zones = [Zone(zone).name for zone in found.zones[student]]
        assert dict(zip(skills, zones, strict=True)) == plain.zone
        expected = [plain.probability(skill, prior, error) for skill in skills]
        assert found.probabilities[student].tolist() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_reasons(seed):
    evidence = random_course(seed)
    found = infer(evidence)
    codes, words = basis(found)
    assert len(set(words)) == len(words)
    for student in range(STUDENTS):
        plain = PlainReading(evidence, student)
        for reason, code in zip(explain(found, student), codes[student], strict=True):
            assert reason.zone.name == plain.zone[reason.skill]
            assert words[code] == f"{reason.words} {reason.contradiction}".strip()
            assert bool(reason.contradiction) == (reason.skill in plain.contradicted)
            check_pieces(plain, reason)
            check_chain(plain, reason)


def check_pieces(plain, reason):
    """A reason gives all the pieces of each skill that it draws on, and no others."""
    sources = {piece.skill for piece in reason.pieces}
    assert bool(sources) == (reason.zone is not Zone.NONE)
    assert Counter((p.skill, p.position, p.passed, p.tagged) for p in reason.pieces) == Counter(
        (skill, piece.question, piece.passed, piece.tag is not None)
        for skill in sources
        for piece in plain.own[skill]
    )
    if plain.own[reason.skill]:
        assert sources == {reason.skill}
        named = all(piece.question.name in reason.words for piece in reason.pieces)
        assert named or " more" in reason.words
    elif reason.zone in (Zone.DKS, Zone.PKS):
        assert all(plain.has(source, "VKS") for source in sources)
    else:
        assert all(plain.has(source, "VNS", "DNS") for source in sources)


def check_chain(plain, reason):
    for required, skill, link in reason.chain:
        if link:
            assert link in plain.evidence.links
            assert (Skill(link.prerequisite), link.concept) == (required, skill.concept)
            assert link.level <= skill.level
        else:
            assert required in plain.lower(skill)

    derived = not plain.own[reason.skill] and reason.zone is not Zone.NONE
    assert bool(reason.chain) == (derived or bool(reason.contradiction))
    if not reason.chain:
        return
    first, last = reason.chain[0], reason.chain[-1]
    if last.required == reason.skill:
        assert plain.zone[first.skill] == ("VNS" if reason.zone is Zone.DNS else "VKS")
        assert str(first.skill) in reason.words + reason.contradiction
        for upper, below in pairwise(reason.chain):
            assert upper.required == below.skill
            assert plain.has(below.skill, "DKS")
    elif reason.zone is Zone.PNS:
        assert last.skill == reason.skill
        assert plain.has(first.required, "VNS", "DNS")
        assert all(plain.has(step.skill, "PNS") for step in reason.chain)
    else:
        assert {step.skill for step in reason.chain} == {reason.skill}
        assert {step.required for step in reason.chain} >= plain.needs(reason.skill)


def test_the_random_courses_reach_every_zone():
    courses = map(random_course, SEEDS)
    zones = np.concatenate([zones_of(each, SkillGraph.of(each)).ravel() for each in courses])
    assert np.bincount(zones, minlength=len(Zone)).min() > 100
