"""docs/zones.md read word for word, one student at a time. It shares no logic with the engine."""

from fractions import Fraction
from math import isnan, prod
from typing import NamedTuple

from knowzones.engine.zones.vocabulary import Skill


class Piece(NamedTuple):
    question: int
    tag: int | None
    skills: frozenset
    passed: bool


class PlainReading:
    def __init__(self, evidence, student):
        self.evidence = evidence
        self.skills = {skill for question in evidence.questions for skill in question.skills}
        self.skills |= {Skill(link.concept, link.level) for link in evidence.links}
        self.skills |= {Skill(link.prerequisite, 2) for link in evidence.links}
        self.pieces = list(self.read_pieces(student))
        self.own = {skill: self.latest_pieces(skill) for skill in self.skills}
        self.zone, self.contradicted = {}, set()
        self.apply_rules()

    def needs(self, skill):
        return {
            Skill(link.prerequisite, 2)
            for link in self.evidence.links
            if link.concept == skill.concept and link.level <= skill.level
        }

    def lower(self, skill):
        return {s for s in self.skills if s.concept == skill.concept and s.level < skill.level}

    def requires(self, skill):
        return self.needs(skill) | self.lower(skill)

    def read_pieces(self, student):
        for at, question in enumerate(self.evidence.questions):
            tags = [
                Piece(at, number, frozenset([question.skills[skill]]), shown)
                for number, (who, where, skill, shown) in enumerate(self.evidence.tags.tolist())
                if (who, where) == (student, at)
            ]
            points = self.evidence.points[student, at]
            if tags:
                yield from tags
            elif not isnan(points):
                share = Fraction(str(points)) / Fraction(str(question.maximum))
                passed = share >= Fraction(str(question.pass_share))
                yield Piece(at, None, frozenset(question.skills), passed)

    def latest_pieces(self, skill):
        exam = {
            p: self.evidence.questions[p.question].exam for p in self.pieces if skill in p.skills
        }
        return {piece for piece in exam if exam[piece] == max(exam.values())}

    def share(self, skill):
        return Fraction(sum(piece.passed for piece in self.own[skill]), len(self.own[skill]))

    def singles_out(self, piece, skill):
        others = piece.skills - {skill}
        return not piece.passed and all(self.share(skill) < self.share(s) for s in others)

    def has(self, skill, *zones):
        return self.zone.get(skill) in zones

    def supported(self, skill):
        return (
            self.needs(skill)
            and all(self.has(need, "VKS", "DKS") for need in self.needs(skill))
            and not any(self.has(lower, "VNS", "DNS", "MIXED") for lower in self.lower(skill))
        )

    def give(self, zone, condition):
        while found := [s for s in self.skills if s not in self.zone and condition(s)]:
            self.zone.update(dict.fromkeys(found, zone))

    def apply_rules(self):
        for skill, pieces in self.own.items():
            passes = sum(piece.passed for piece in pieces)
            if not pieces:
                continue
            if self.share(skill) > Fraction(1, 2):
                self.zone[skill] = "VKS"
            elif sum(self.singles_out(piece, skill) for piece in pieces) > passes:
                self.zone[skill] = "VNS"
            else:
                self.zone[skill] = "MIXED" if passes else "DNS"

        for skill in [s for s in self.skills if self.has(s, "VKS")]:
            self.walk_down(skill)
        self.give("DKS", self.derived_by_support)
        gaps = [skill for skill in self.skills if self.has(skill, "VNS")]
        self.give("DNS", lambda skill: any(skill in self.needs(gap) for gap in gaps))
        self.give("PNS", self.not_ready)
        self.give("PKS", self.supported)
        self.give("NONE", lambda skill: True)

    def walk_down(self, skill):
        for required in self.requires(skill):
            if required not in self.zone:
                self.zone[required] = "DKS"
                self.walk_down(required)
            elif self.has(required, "VNS"):
                self.contradicted.add(required)

    def derived_by_support(self, skill):
        return (
            skill.level > 2
            and self.supported(skill)
            and self.has(Skill(skill.concept, 2), "VKS", "DKS")
            and any((link.concept, link.level) == skill for link in self.evidence.links)
        )

    def not_ready(self, skill):
        tested = {s.concept for piece in self.pieces for s in piece.skills}
        return any(self.has(required, "VNS", "PNS") for required in self.requires(skill)) or (
            self.needs(skill)
            and all(self.has(need, "DNS") for need in self.needs(skill))
            and skill.concept not in tested
        )

    def own_or_above(self, skill):
        above = (s for s in self.skills if skill in self.requires(s))
        return self.own[skill] or {piece for s in above for piece in self.own_or_above(s)}

    def probability(self, skill, prior, error):
        used = self.own_or_above(skill) or {
            piece for need in self.needs(skill) for piece in self.own_or_above(need)
        }
        if prior == "rate":
            prior = sum(piece.passed for piece in used) / len(used) if used else 0.5
        if_known = []
        for piece in used:
            extra = 0.03 if self.evidence.questions[piece.question].format else 0
            wrong = error or (0.1 if self.own[skill] else 0.2) + extra
            if_known.append(1 - wrong if piece.passed else wrong)
        known = prior * prod(if_known)
        return known / (known + (1 - prior) * prod(1 - chance for chance in if_known))
