"""The instructor's links and map, tried against the class's answers."""

from dataclasses import dataclass

from knowzones.engine.zones.evidence import Evidence
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.sampling import assessed, drawn, only
from knowzones.engine.zones.validation.link_checks import LinkCheck, check_links
from knowzones.engine.zones.validation.question_checks import QuestionCheck, check_questions

MOST_STUDENTS = 2_000


@dataclass(frozen=True)
class Checks:
    students: int
    class_size: int
    all_links: int
    all_questions: int
    links: list[LinkCheck]  # Those that could be tested.
    questions: list[QuestionCheck]

    @classmethod
    def of(cls, evidence: Evidence, graph: SkillGraph) -> Checks:
        everyone = assessed(evidence)
        sample = only(evidence, drawn(everyone, MOST_STUDENTS))
        sizes = map(len, (sample.students, everyone, evidence.links, evidence.questions))
        students, class_size, links, questions = sizes
        found = check_links(sample, graph), check_questions(sample, graph)
        return cls(students, class_size, links, questions, *found)

    @property
    def doubted_links(self) -> list[LinkCheck]:
        return [check for check in self.links if check.contradicted]

    @property
    def doubted_questions(self) -> list[QuestionCheck]:
        return [check for check in self.questions if check.finding]
