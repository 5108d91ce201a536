"""A cause, in words that an instructor can read out to a student."""

from collections.abc import Sequence
from functools import cached_property

from knowzones.engine.zones.causes import Cause, Citation, Record, Rule, Trail
from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph

MOST_NAMED = 6  # Answers, prerequisites or steps in one sentence; the rest are counted.


class Wording:
    def __init__(self, evidence: Evidence, graph: SkillGraph) -> None:
        self._evidence, self._graph = evidence, graph
        self._skills = [str(skill) for skill in graph.skills]

    def reason(self, skill: int, cause: Cause) -> str:
        rule, record, trail = cause
        if trail and rule is not Rule.GAP:
            return self._trail(rule, trail)
        passed, singled_out, jointly = record
        match rule:
            case Rule.VERIFIED if singled_out or jointly:
                return f"Passed {self._answers(passed)}, and failed only {self._failures(record)}."
            case Rule.VERIFIED:
                return f"Passed {self._answers(passed)}."
            case Rule.GAP:
                return self._gap(record)
            case Rule.MIXED:
                return (
                    f"Passed {self._answers(passed)} but failed {self._failures(record)}: too few "
                    "passes to verify this skill, and too few failures pointing at it for a gap."
                )
            case Rule.FAILED_JOINTLY:
                return f"Failed {self._answers(jointly)}, but another skill could be the cause."
            case Rule.BY_SUPPORT:
                concept = self._graph.skills[skill].concept
                return (
                    f"Understands {concept}, and all that this level needs: {self._needs(skill)}."
                )
            case Rule.UNPREPARED:
                return f"Not tested, and all that it needs is in doubt: {self._needs(skill)}."
            case Rule.READY:
                return f"Not shown yet, but understands all that it needs: {self._needs(skill)}."
        return "No marked answer tests this skill, and the links settle nothing about it."

    def contradiction(self, cause: Cause) -> str:
        if cause.rule is Rule.GAP and cause.trail:
            return f"Other evidence contradicts this. {self._trail(Rule.IMPLIED, cause.trail)}"
        return ""

    def basis(self, skill: int, cause: Cause) -> str:
        return f"{self.reason(skill, cause)} {self.contradiction(cause)}".rstrip()

    def _gap(self, record: Record) -> str:
        questions = self._evidence.questions
        words = f"Failed {self._answers(record.singled_out)}"
        if any(len(questions[at].skills) > 1 and not tag for at, tag in record.singled_out):
            words += ", where this is the weakest skill tested"
        if record.failed_jointly:
            words += f". Also failed {self._answers(record.failed_jointly)}"
        if record.passed:
            words += f". Passed only {self._answers(record.passed)}"
        return f"{words}."

    def _trail(self, rule: Rule, trail: Trail) -> str:
        origin = self._skills[trail.skills[0]]
        between = [self._skills[skill] for skill in trail.skills[1:-1]]
        if len(between) > MOST_NAMED:
            between[2:-2] = [f"{len(between) - 4} more skills in turn"]
        if trail.answer is None:
            needs = self._needs(trail.skills[0])
            path = ", which requires ".join([*reversed(between), origin])
            return f"Requires {path}, and all that this needs is in doubt: {needs}."
        answer = self._names[trail.answer]
        if rule is Rule.BLOCKED:
            path = ", which requires ".join([*reversed(between), origin])
            return f"Requires {path}, a verified gap: failed {answer}."
        if rule is Rule.SUSPECTED:
            return (
                f"Failed {answer} on {origin}, which needs this skill, so the gap may start here."
            )
        path = ", which requires ".join([origin, *between, "this skill"])
        return f"Passed {answer} on {path}."

    def _needs(self, skill: int) -> str:
        return _listed([link.prerequisite for link in self._graph.needs[skill].values()])

    def _failures(self, record: Record) -> str:
        return self._answers(sorted(record.singled_out + record.failed_jointly))

    def _answers(self, citations: Sequence[Citation]) -> str:
        return _listed([self._names[citation] for citation in citations])

    @cached_property
    def _names(self) -> dict[Citation, str]:
        exams, names = self._evidence.exams, {}
        for at, question in enumerate(self._evidence.questions):
            exam = exams[question.exam] if len(exams) > 1 else ""
            # A bare number, as in "Passed 3", would read as a count.
            name = f"question {question.name}" if question.name[:1].isdigit() else question.name
            names[at, False] = f"{name} of {exam}" if exam else name
            names[at, True] = f"{names[at, False]} (grader’s tag)"
        return names


def _listed(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
