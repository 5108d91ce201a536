"""What a file was understood to hold. Every entry knows its row, so that a message can name it."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import Link, Skill, name_key
from knowzones.errors import InputError
from knowzones.formats.source import Attempts

KINDS = {
    "marks": "marks",
    "map": "a map of questions to concepts",
    "links": "prerequisite links",
    "tags": "graders' tags",
    "roster": "a roster",
    "questions": "questions",
    "concepts": "concepts",
}
IGNORE = "ignore"
BLOCK_ROLES = {
    "question": "New question",
    "text": "More of it",
    "option": "Option",
    "right": "Right option",
    "key": "Key",
    IGNORE: "Leave out",
}


class Column(NamedTuple):
    position: int
    header: str
    role: str  # A key of `Reading.roles`.


class SampleRow(NamedTuple):
    row: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Decision:
    """Something the file leaves unsaid. The user's reply goes into `ReadOptions.answers[key]`."""

    key: str
    prompt: str
    choices: Mapping[str, str] = field(default_factory=dict)  # Value to label; empty for a number.
    answer: str = ""  # What the reading goes by. While it is empty, the decision is open.
    place: str = ""
    remedy: str = ""  # How to settle it in the file itself.
    text: bool = False  # Whether the reply, with no choices, is words rather than a number.
    cycle: tuple[str, ...] = ()  # Concepts to draw as a cycle, whose links are the choices.

    def answered(self, answers: Mapping[str, str]) -> Self:
        """This decision with the user's reply, if there is one that it allows."""
        answer = answers.get(self.key, "").strip()
        allowed = answer and (not self.choices or answer in self.choices)
        return replace(self, answer=answer) if allowed else self


@dataclass(frozen=True)
class StudentEntry:
    identifiers: Mapping[str, str]  # By scheme, such as "id" or "email". The first is the main one.
    row: int
    name: str = ""
    sections: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return next(iter(self.identifiers.values()))


class Option(NamedTuple):
    """One of a choice question's options."""

    text: str
    right: bool = False
    label: str = ""  # What the file or the paper calls it, such as "B".
    html: str = ""


class Block(NamedTuple):
    """A paragraph of an exam that was written as a document."""

    text: str
    role: str  # A key of `BLOCK_ROLES`.


@dataclass(frozen=True)
class QuestionEntry:
    """A question. What the file does not say is None or empty."""

    name: str
    row: int  # Where it is first named: in wide marks, the header.
    maximum: float | None = None
    pass_share: float | None = None
    format: str = ""  # "choice", "unclear" or ""
    purpose: str = ""  # "open", "direct" or ""
    exam: str = ""
    date: datetime.date | None = None
    text: str = ""  # Plain text, as a results file has it.
    html: str = ""  # With its formatting, as a question file has it.
    title: str = ""
    kind: str = ""  # Such as "essay".
    options: tuple[Option, ...] = ()
    key: str = ""  # The right answer, where no option holds it. Several take a line each.
    suggested_concepts: tuple[str, ...] = ()  # From the file's tags and categories.
    source_id: str = ""  # What the system that wrote the file calls it.
    aliases: tuple[str, ...] = ()  # What else a map may call it, such as its column's header.

    @property
    def full_name(self) -> str:
        return f"{self.name} of {self.exam}" if self.exam else self.name


class AnswerEntry(NamedTuple):
    """What a student wrote or chose, as plain text. It may have no mark yet."""

    student: int  # A position in `Reading.students`.
    question: int  # A position in `Reading.questions`.
    text: str


@dataclass(frozen=True)
class ConceptEntry:
    name: str
    row: int = 0
    headings: tuple[str, ...] = ()  # Outermost first. A heading is no prerequisite.
    description: str = ""
    locator: str = ""


class RelationEntry(NamedTuple):
    """Two concepts joined by a phrase. In a `Reading` it is "class", "part" or "instance"."""

    source: str
    phrase: str
    target: str
    row: int = 0


class MapEntry(NamedTuple):
    question: int  # A position in `Reading.questions`.
    skill: Skill
    row: int


class LinkEntry(NamedTuple):
    link: Link
    row: int


class TagEntry(NamedTuple):
    student: int  # A position in `Reading.students`.
    question: int  # A position in `Reading.questions`.
    skill: Skill
    shown: bool
    grader: str
    row: int


class CommentEntry(NamedTuple):
    """What a grader wrote about an answer that has a mark."""

    student: int  # A position in `Reading.students`.
    question: int  # A position in `Reading.questions`.
    text: str
    grader: str


@dataclass(frozen=True, eq=False)
class Marks:
    """Parallel arrays with one entry for each mark. A blank has no entry."""

    student: NDArray[np.intp]  # Positions in `Reading.students`.
    question: NDArray[np.intp]  # Positions in `Reading.questions`.
    points: NDArray[np.float64]
    row: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.points)


class Assignment(NamedTuple):
    """A column of a gradebook. One total says nothing of any concept, so it is no evidence."""

    name: str
    maximum: float | None
    totals: tuple[float | None, ...]  # In the order of `Reading.students`.


class RubricItem(NamedTuple):
    question: str
    text: str
    points: float | None  # Negative for a deduction.
    ticks: int
    meaning: Decision
    skills: Decision


@dataclass(frozen=True, eq=False)
class Reading:
    file: str
    kind: str = ""  # A key of `KINDS`; empty if the file was not recognised.
    format: str = ""  # The layout's name, such as "marks-wide".
    title: str = ""  # The layout in words.
    notices: tuple[str, ...] = ()
    decisions: tuple[Decision, ...] = ()
    error: InputError | None = None  # Only `preview` returns a reading that failed.

    heading: str = ""  # What the file calls its exam.
    blocks: tuple[Block, ...] = ()
    sheets: tuple[str, ...] = ()  # Or the quizzes of a package.
    sheet: str = ""
    header_row: int = 0
    columns: tuple[Column, ...] = ()
    roles: Mapping[str, str] = field(default_factory=dict)  # What a column may mean, with labels.
    sample: tuple[SampleRow, ...] = ()

    students: tuple[StudentEntry, ...] = ()
    questions: tuple[QuestionEntry, ...] = ()
    marks: Marks | None = None
    # Of a platform's export only: what was cut off each mark that lay outside its question's range,
    # by the positions of its student and question. A penalty is negative.
    bonuses: Mapping[tuple[int, int], float] | None = None
    map: tuple[MapEntry, ...] = ()
    links: tuple[LinkEntry, ...] = ()
    tags: tuple[TagEntry, ...] = ()
    comments: tuple[CommentEntry, ...] = ()
    answers: tuple[AnswerEntry, ...] = ()
    assignments: tuple[Assignment, ...] = ()
    rubric: tuple[RubricItem, ...] = ()
    attempts: Attempts = field(default_factory=dict)  # What joins two reports on one quiz.
    headings: tuple[tuple[str, ...], ...] = ()  # Each as its path, after its parent.
    outline: tuple[ConceptEntry, ...] = ()  # The concepts that the file lists in their own right.
    relations: tuple[RelationEntry, ...] = ()
    media: Mapping[str, bytes] = field(default_factory=dict)  # Pictures, by their digest in `html`.
    skipped: tuple[str, ...] = ()  # What the file holds that is not used, a sentence for each.

    @property
    def open_decisions(self) -> tuple[Decision, ...]:
        return tuple(decision for decision in self.decisions if not decision.answer)

    def settled(self) -> Self:
        """This reading, for callers that cannot ask: an open decision becomes an error."""
        for decision in self.open_decisions:
            cause = f"{decision.prompt} {decision.remedy}".strip()
            raise InputError(cause, file=self.file, place=decision.place)
        return self

    @property
    def concepts(self) -> tuple[str, ...]:
        """Every concept named, in its first spelling."""
        names = [entry.name for entry in self.outline]
        names += [entry.skill.concept for entries in (self.map, self.tags) for entry in entries]
        names += [name for entry in self.links for name in entry.link[:2]]
        spellings: dict[str, str] = {}
        for name in dict.fromkeys(names):
            spellings.setdefault(name_key(name), name)
        return tuple(spellings.values())

    @property
    def counts(self) -> dict[str, int]:
        """How many the file holds of each thing that it holds."""
        things: tuple[str, ...] = ("students", "questions", "marks", "answers", "assignments")
        things += ("concepts", "links", "tags")
        return {thing: len(held) for thing in things if (held := getattr(self, thing))}

    def points(self) -> NDArray[np.float64]:
        """Students by questions; NaN is no evidence."""
        points = np.full((len(self.students), len(self.questions)), np.nan)
        if self.marks:
            points[self.marks.student, self.marks.question] = self.marks.points
        return points

    def error_at(self, row: int, cause: str) -> InputError:
        return InputError(cause, file=self.file, place=f"row {row}" if row else "")
