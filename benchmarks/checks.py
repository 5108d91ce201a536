"""How often the checks of links and questions raise a false alarm, and find a planted fault.

    python -m benchmarks.checks [LINKS.csv]

Every class is simulated: 12 concepts with 3 questions each, a third of which also test a
prerequisite. A planted link joins two concepts of which neither requires the other, or reverses a
true link. A planted question is mapped to an unrelated concept. Given a graph, false alarms are
also counted on exams of 150 questions drawn over it.
"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks.chooser import links_in
from benchmarks.curriculum import Process, gated, paced, simulate
from benchmarks.tables import print_table
from knowzones.engine.zones.evidence import Evidence, Question
from knowzones.engine.zones.graph import SkillGraph
from knowzones.engine.zones.validation.checks import Checks
from knowzones.engine.zones.vocabulary import Link, Skill

CLASSES = 40
# Two strands from one root.
LINKS = tuple(Link(*pair) for pair in "AB BC CD DE CF AG GH HI IJ HK KL".split())  # noqa: SIM905


def simulated(process: Process, students: int, seed: int) -> Evidence:
    graph = SkillGraph(LINKS)
    asked = [
        [skill, *graph.requires[skill][: turn // 2]] for skill in range(12) for turn in range(3)
    ]
    _, right = process(graph, asked, students, np.random.default_rng(seed))
    questions = tuple(
        Question(f"Q{at + 1}", tuple(graph.skills[skill] for skill in skills))
        for at, skills in enumerate(asked)
    )
    return Evidence(tuple(map(str, range(students))), questions, right.T * 1.0, links=LINKS)


def checked(evidence: Evidence) -> Checks:
    return Checks.of(evidence, SkillGraph.of(evidence))


def finds_link(evidence: Evidence, planted: Link) -> bool:
    links = [link for link in LINKS if link != Link(planted.concept, planted.prerequisite)]
    doubted = checked(replace(evidence, links=(*links, planted))).doubted_links
    return planted in [Link(*check[:3]) for check in doubted]


def finds_question(evidence: Evidence, true: str, mapped: str) -> bool:
    questions = list(evidence.questions)
    at = [question.skills for question in questions].index((Skill(true),))
    questions[at] = replace(questions[at], skills=(Skill(mapped),))
    doubted = checked(replace(evidence, questions=tuple(questions))).doubted_questions
    return at in [check.position for check in doubted]


def false_alarms(links: tuple[Link, ...], process: Process, students: int) -> list[str]:
    found = [checked(simulate(links, process, students, seed).evidence) for seed in range(10)]
    shares = np.mean([(bool(c.doubted_links), bool(c.doubted_questions)) for c in found], axis=0)
    return [f"{share:.0%}" for share in shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("links", nargs="?", help="A table of links, such as Metacademy's.")
    path = parser.parse_args().links
    rows = []
    for process in (gated, paced):
        for students in (30, 100, 300, 1000):
            found = []
            for seed in range(CLASSES):
                evidence = simulated(process, students, seed)
                clean = checked(evidence)
                found.append(
                    (
                        bool(clean.doubted_links),
                        bool(clean.doubted_questions),
                        finds_link(evidence, Link("E", "I")),
                        finds_link(evidence, Link("D", "C")),
                        finds_question(evidence, "D", "I"),
                    )
                )
            shares = (f"{share:.0%}" for share in np.mean(found, axis=0))
            rows.append((f"{process.__name__}, {students:,} students", *shares))
        for students in (300, 2000) if path else ():
            name = f"{process.__name__}, {students:,} students, given graph"
            rows.append((name, *false_alarms(links_in(path), process, students), "", "", ""))
    alarms = "False link alarm", "False question alarm"
    print_table(("Simulated class", *alarms, "Stray link", "Reversed link", "Mis-mapped"), rows)


if __name__ == "__main__":
    main()
