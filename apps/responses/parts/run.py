"""What the parts share while one file is applied or undone."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from django.db.models import Model, QuerySet

from knowzones.errors import InputError
from knowzones.formats import Decision, QuestionEntry, Reading
from knowzones.phrases import counted

from ...courses.api import Course
from ...exams.api import Question
from ..destinations import Route
from ..models import Import

Record = dict[str, Any]
Later = Sequence[tuple[Import, Record]]  # Newest first.


class Pair(NamedTuple):
    """Where one question of a question file goes."""

    entry: QuestionEntry
    key: str  # Of the user's reply, in `Import.choices`.
    choice: str  # A key of `offers`.
    reason: str  # Why it was proposed.
    offers: dict[str, str]  # Where it may go, with labels.


@dataclass
class Run:
    """One file on its way in, and what the preview says about it."""

    course: Course
    upload: Import
    reading: Reading
    route: Route
    # Set where the run will be rolled back and no later file reads its bulk of rows.
    rehearsal: bool = False
    error: InputError | None = None
    earlier: Sequence[Run] = ()  # The files of this upload that were applied before it.

    # In the order of the reading's students and questions. A map may serve several exams.
    student_ids: list[int] = field(default_factory=list)
    questions: list[list[Question]] = field(default_factory=list)

    effects: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)  # The file's content, in words.
    decisions: list[Decision] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)

    @property
    def asked(self) -> dict[str, Decision]:
        """Every decision, under the name by which `revise` takes its reply."""
        of_reader = {f"answer:{each.key}": each for each in self.reading.decisions}
        return of_reader | {f"choice:{each.key}": each for each in self.decisions}

    @property
    def maxima_asked(self) -> list[Decision]:
        return [each for each in self.reading.decisions if not (each.choices or each.text)]

    @property
    def choices_asked(self) -> list[Decision]:
        return [each for each in self._besides_rubric() if each.choices]

    @property
    def texts_asked(self) -> list[Decision]:
        return [each for each in self._besides_rubric() if each.text]

    @property
    def rubric_asked(self) -> list[Decision]:
        keys = {each.key for item in self.reading.rubric for each in (item.meaning, item.skills)}
        return [each for each in self.reading.decisions if each.key in keys]

    def _besides_rubric(self) -> list[Decision]:
        in_rubric = {each.key for each in self.rubric_asked}
        return [d for d in (*self.reading.decisions, *self.decisions) if d.key not in in_rubric]

    def ask(self, decision: Decision) -> str:
        """Put a choice to the user, and return their reply, or nothing while there is none."""
        reply = self.upload.choices.get(decision.key, "")
        self.decisions.append(replace(decision, answer=reply if reply in decision.choices else ""))
        return self.decisions[-1].answer

    @contextmanager
    def at(self, row: int) -> Iterator[None]:
        """Name this file and `row` in an error from a rule that knows neither."""
        try:
            yield
        except InputError as error:
            raise self.reading.error_at(row, error.cause) from error


def tally(noun: str, counts: Mapping[str, int]) -> str:
    """Such as "12 marks: 10 new, 2 changed."."""
    shares = {word: number for word, number in counts.items() if number}
    total = counted(sum(shares.values()), noun)
    if len(shares) == 1:
        return f"{total}, {'' if sum(shares.values()) == 1 else 'all '}{next(iter(shares))}."
    return f"{total}: {', '.join(f'{number:,} {word}' for word, number in shares.items())}."


def refuse_if(later: Later, overlaps: Callable[[Record], object], what: str) -> None:
    for upload, record in later:
        if overlaps(record):
            raise InputError(f"{upload.name} was imported later and {what}. Undo that first.")


def abandoned(key: str, undone: Iterable[Record], applied: Iterable[Record]) -> set[int]:
    """The ids that undone imports created and that no applied import lists."""
    created = {pk for record in undone for pk in record[f"new_{key}"]}
    return created.difference(*(record[key] for record in applied))


def unused(rows: QuerySet[Any], *owned: type[Model]) -> QuerySet[Any]:
    """Those of `rows` that nothing but the `owned` models refers to, in any app."""
    for relation in rows.model._meta.related_objects:
        if relation.related_model not in owned:
            rows = rows.filter(**{f"{relation.name}__isnull": True})
    return rows
