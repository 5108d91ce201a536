"""A graph as a reader collects it, on its way to being a `Reading`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from knowzones.engine.zones.vocabulary import UNDERSTAND, Link, name_key
from knowzones.errors import InputError
from knowzones.formats.reading import ConceptEntry, Decision, LinkEntry, Reading, RelationEntry
from knowzones.formats.source import ReadOptions
from knowzones.formats.table import quoted

LONGEST_NAME = 255
LONGEST_LOCATOR = 100
DEEPEST = 12
MOST_CONCEPTS, MOST_LINKS = 5_000, 20_000
RELATIONS = {"class": "is a class of", "part": "is part of", "instance": "is an instance of"}


def shortened(text: str) -> str:
    """A name for something that has only a statement, which may run to a paragraph."""
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 1]}…"


@dataclass
class Draft:
    """Every name goes by its first spelling, and what is said twice is held once."""

    file: str = ""
    options: ReadOptions = field(default_factory=ReadOptions)
    notices: list[str] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    _names: dict[str, str] = field(default_factory=dict)
    _headings: dict[tuple[str, ...], None] = field(default_factory=dict)
    _outline: dict[tuple[str, tuple[str, ...]], ConceptEntry] = field(default_factory=dict)
    _links: dict[Link, int] = field(default_factory=dict)
    _relations: dict[tuple[str, str, str], int] = field(default_factory=dict)

    def error(self, cause: str, row: int = 0) -> InputError:
        unit = "row" if self.file else "line"
        return InputError(cause, file=self.file, place=f"{unit} {row}" if row else "")

    def ask(self, decision: Decision) -> str:
        self.decisions.append(decision.answered(self.options.answers))
        return self.decisions[-1].answer

    def heading(self, titles: Sequence[str], row: int = 0) -> tuple[str, ...]:
        if len(titles) > DEEPEST:
            raise self.error(f"headings are nested more than {DEEPEST} deep", row)
        path = tuple(self._tidy(title, row) for title in titles)
        self._headings.update(dict.fromkeys(path[: end + 1] for end in range(len(path))))
        return path

    def concept(
        self,
        name: str,
        row: int = 0,
        headings: Sequence[str] = (),
        description: str = "",
        locator: str = "",
    ) -> None:
        if len(locator) > LONGEST_LOCATOR:
            raise self.error(f"a locator is longer than {LONGEST_LOCATOR} characters", row)
        if "\0" in description + locator:
            raise self.error("the text holds a null character", row)
        name, path = self._name(name, row), self.heading(headings, row)
        self._outline.setdefault((name, path), ConceptEntry(name, row, path, description, locator))

    def link(self, prerequisite: str, concept: str, level: int = UNDERSTAND, row: int = 0) -> None:
        link = Link(self._name(prerequisite, row), self._name(concept, row), level)
        self._links.setdefault(link, row)
        if len(self._links) > MOST_LINKS:
            raise self.error(f"there are more than the limit of {MOST_LINKS:,} links")

    def relate(self, concept: str, kind: str, whole: str, row: int = 0) -> None:
        """`kind` is a key of `RELATIONS`."""
        self._relations.setdefault((self._name(concept, row), kind, self._name(whole, row)), row)

    def reading(self, format: str = "", title: str = "") -> Reading:
        if self.file and not (self._names or self._headings):
            raise self.error("there are no concepts in this file")
        as_links = self._links and (self.options.kind == "links" or not self._outline)
        return Reading(
            self.file,
            kind="links" if as_links else "concepts",
            format=format,
            title=title,
            notices=tuple(self.notices),
            decisions=tuple(self.decisions),
            headings=tuple(self._headings),
            outline=tuple(self._outline.values()),
            links=tuple(LinkEntry(*entry) for entry in self._links.items()),
            relations=tuple(RelationEntry(*said, row) for said, row in self._relations.items()),
        )

    def _name(self, text: str, row: int) -> str:
        name = self._names.setdefault(name_key(text), self._tidy(text, row))
        if len(self._names) > MOST_CONCEPTS:
            raise self.error(f"there are more than the limit of {MOST_CONCEPTS:,} concepts")
        return name

    def _tidy(self, text: str, row: int) -> str:
        name = " ".join(text.split())
        if not name:
            raise self.error("a name is missing", row)
        if "\0" in name:
            raise self.error("a name holds a null character", row)
        if len(name) > LONGEST_NAME:
            raise self.error(f"{quoted(name)} is longer than {LONGEST_NAME} characters", row)
        return name
