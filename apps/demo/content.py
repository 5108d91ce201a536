"""The demo course's concepts and exams, as sorting.toml gives them."""

import datetime
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knowzones.engine.zones.vocabulary import UNDERSTAND, Link, Skill

from ..graphs.api import Placement, Relation, Statement


@dataclass(frozen=True)
class Item:
    name: str
    text: str
    skills: tuple[Skill, ...]
    maximum: int = 1
    format: str = ""
    purpose: str = "open"
    tagged: bool = False
    # For each skill, what students write who show it (`shown`) and who do not (`missed`).
    wordings: Sequence[dict[str, list[str]]] = ()


@dataclass(frozen=True)
class Paper:
    name: str
    date: datetime.date
    taught: frozenset[str]  # The concepts covered by then.
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Content:
    name: str
    term: str
    syllabus: list[Placement]
    ontology: list[Statement]
    links: list[Link]
    papers: list[Paper]


def read_content() -> Content:
    data = tomllib.loads(Path(__file__).with_name("sorting.toml").read_text(encoding="utf-8"))
    return Content(
        name=data["name"],
        term=data["term"],
        syllabus=[
            Placement(concept, (chapter, section), locator=section.split()[0])
            for chapter, sections in data["syllabus"].items()
            for section, concepts in sections.items()
            for concept in concepts
        ],
        ontology=[
            Statement(concept, Relation.Kind(kind), whole)
            for kind, wholes in data["ontology"].items()
            for whole, concepts in wholes.items()
            for concept in concepts
        ],
        links=[
            Link(prerequisite, *_skill(skill))
            for skill, prerequisites in data["needs"].items()
            for prerequisite in prerequisites
        ],
        papers=[_paper(exam, list(data["syllabus"].values())) for exam in data["exams"]],
    )


def _skill(text: str) -> Skill:
    concept, _, level = text.partition(" @ ")
    return Skill(concept, int(level or UNDERSTAND))


def _paper(exam: dict[str, Any], chapters: list[dict[str, list[str]]]) -> Paper:
    taught = frozenset(
        concept
        for sections in chapters[: exam["chapters"]]
        for concepts in sections.values()
        for concept in concepts
    )
    items = tuple(
        Item(**{**question, "name": f"Q{number}", "skills": tuple(map(_skill, question["skills"]))})
        for number, question in enumerate(exam["questions"], 1)
    )
    return Paper(exam["name"], exam["date"], taught, items)
