"""Marks, a map, links and tags, each from its own file, joined into one body of evidence.

The reader checks each file alone. The rules here are those that hold between files.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.evidence import PASS_SHARE, TAG, Evidence, Question
from knowzones.engine.zones.vocabulary import Link, Skill, name_key
from knowzones.errors import InputError
from knowzones.formats.identities import Identities, Person, near_matches
from knowzones.formats.reader import preview_together, read
from knowzones.formats.reading import QuestionEntry, Reading, TagEntry
from knowzones.formats.replies import Replies, settled
from knowzones.formats.source import Source
from knowzones.phrases import listed


def read_evidence(
    marks: Sequence[Source],
    map: Source,
    links: Source | None = None,
    tags: Source | None = None,
    replies: Replies | None = None,
) -> tuple[Evidence, tuple[str, ...]]:
    """The evidence in these files, and notices of whatever had to be assumed about them."""
    replies = replies or Replies()
    joining = _Joining(map, replies)
    for position, source in enumerate(marks):
        if any(source.data == earlier.data for earlier in marks[:position]):
            raise InputError("the same marks are given twice", file=source.name)
    joining.add_marks(marks)
    joining.add_unanswered_questions()
    if links:
        joining.add_links(links)
    if tags:
        joining.add_tags(tags)
    return joining.evidence(), (*joining.notices, *replies.unused(joining.readings))


def read_bank(map: Source, links: Source | None = None) -> tuple[Evidence, tuple[str, ...]]:
    """Questions and links that nobody has answered, and the notices on them."""
    joining = _Joining(map, Replies())
    joining.add_every_question()
    if links:
        joining.add_links(links)
    return joining.evidence(), tuple(joining.notices)


def place_among(
    tested: Sequence[Skill], skill: Skill, reading: Reading, tag: TagEntry, map_name: str
) -> int:
    """Where the tag's `skill`, as the map spells it, stands among those of its question."""
    if skill in tested:
        return tested.index(skill)
    raise reading.error_at(
        tag.row,
        f"the question “{reading.questions[tag.question].name}” does not test {tag.skill}. "
        f"In {map_name} it tests {', '.join(map(str, tested)) or 'nothing'}",
    )


def check_same_maximum(
    reading: Reading, entry: QuestionEntry, stated: float | None, other_file: str
) -> None:
    """Files that are given together must agree on what a question is out of."""
    if stated and entry.maximum and stated != entry.maximum:
        cause = f"is out of {entry.maximum:g} here, but out of {stated:g} in {other_file}"
        raise reading.error_at(entry.row, f"the question “{entry.name}” {cause}")


@dataclass(eq=False)
class _Exam:
    name: str
    dates: set[datetime.date] = field(default_factory=set)


@dataclass(eq=False)
class _Asked:
    """One of the map's questions, as one exam asked it."""

    mapped: int  # A position in the map's questions.
    exam: _Exam
    maximum: float
    marks: list[tuple[NDArray[np.intp], NDArray[np.float64]]] = field(default_factory=list)
    tags: list[tuple[int, int, bool]] = field(default_factory=list)  # Student, skill, shown.


class _Joining:
    def __init__(self, map: Source, replies: Replies) -> None:
        self.replies = replies
        self.readings: list[Reading] = []
        self.notices: list[str] = []
        self.spellings: dict[str, str] = {}
        self.known = Identities({})  # Numbered by their positions in the class.
        self.exams: dict[str | int, _Exam] = {}
        self.asked: defaultdict[int, list[_Asked]] = defaultdict(list)
        self.links: tuple[Link, ...] = ()

        self.map = self._read(map, "map")
        self.namesakes: dict[str, list[int]] = {}
        for position, question in enumerate(self.map.questions):
            self.namesakes.setdefault(name_key(question.name), []).append(position)
        self.map_exams = {name_key(question.exam) for question in self.map.questions}
        self.skills: list[dict[Skill, None]] = [{} for _ in self.map.questions]
        for entry in self.map.map:
            self.skills[entry.question][self._respelt(entry.skill)] = None

    def add_marks(self, sources: Sequence[Source]) -> None:
        stems = [PurePath(source.name.removesuffix(".gz")).stem for source in sources]
        # Where the map tells exams apart, a file named after one of them holds that exam.
        exams = [stem if name_key(stem) in self.map_exams else "" for stem in stems]
        readings = preview_together(
            [
                (source, replace(self.replies.options(source, "marks"), maxima=self._maxima(exam)))
                for source, exam in zip(sources, exams, strict=True)
            ]
        )
        for reading, stem, exam in zip(readings, stems, exams, strict=True):
            if self._noted(reading).marks:
                self._add_marks(reading, stem, exam)
            elif reading.questions:
                cause = "this file has answers but no marks. Give the file of marks with it"
                raise InputError(cause, file=reading.file)

    def _add_marks(self, reading: Reading, stem: str, named: str) -> None:
        if any(not decision.key.startswith("max:") for decision in reading.open_decisions):
            settled(reading)  # The reply may change what the questions are.
        # A misspelt question also has no maximum, and the spelling is the cause to name.
        mapped = [self._mapped(reading, entry, entry.exam or named) for entry in reading.questions]
        settled(reading)
        if len(set(mapped)) < len(mapped) and not any(entry.exam for entry in reading.questions):
            twice = next(at for at in mapped if mapped.count(at) > 1)
            both = " and ".join(
                q.name for q, at in zip(reading.questions, mapped, strict=True) if at == twice
            )
            cause = f"{both} are both “{self.map.questions[twice].name}” in {self.map.file}"
            raise InputError(f"{cause}. Use these names there", file=reading.file)
        students, points = self._students_of(reading), reading.points()
        absent = [reading.students[at].id for at in np.flatnonzero(np.isnan(points).all(axis=1))]
        if not any(notice.startswith("No evidence") for notice in reading.notices):
            self._notice(reading, "these students have no marks:", absent)
        unnamed, sittings = len(self.exams), []
        for column, (entry, position) in enumerate(zip(reading.questions, mapped, strict=True)):
            in_map = self.map.questions[position]
            name = entry.exam or in_map.exam
            exam = self.exams.setdefault(name_key(name) or unnamed, _Exam(name or stem))
            if entry.date:
                exam.dates.add(entry.date)
            asked = self._asked(position, exam, entry.maximum or in_map.maximum or 1.0)
            check_same_maximum(reading, entry, in_map.maximum, self.map.file)
            check_same_maximum(reading, entry, asked.maximum, "an earlier file")
            (marked,) = np.nonzero(~np.isnan(points[:, column]))
            for earlier, _ in asked.marks:
                for twice in marked[np.isin(students[marked], earlier)]:
                    student = reading.students[twice]
                    cause = f"“{student.id}” has a mark for “{entry.name}” in an earlier file too"
                    raise reading.error_at(student.row, cause)
            asked.marks.append((students[marked], points[marked, column]))
            sittings.append(asked)
        for question, skill, _ in reading.map:  # A rubric adds to the map.
            self.skills[mapped[question]][self._respelt(skill)] = None
        self._add_tags(reading, students.tolist(), sittings)

    def add_unanswered_questions(self) -> None:
        """Their skills belong to the course all the same, and tags may speak of them."""
        unanswered = [at for at in range(len(self.map.questions)) if at not in self.asked]
        latest = self._exams_in_order()[-1]
        for position in unanswered:
            entry = self.map.questions[position]
            exam = latest
            if entry.exam:
                exam = self.exams.setdefault(name_key(entry.exam), _Exam(entry.exam))
            self._asked(position, exam, entry.maximum or 1.0)
        self._notice(self.map, "no marks were given for", self._names(unanswered))
        repeated = [position for position, asked in self.asked.items() if len(asked) > 1]
        words = "taken to test the same skills in every exam that has a question of that name"
        self._notice(self.map, f"these are {words}:", self._names(repeated))

    def add_every_question(self) -> None:
        for position, entry in enumerate(self.map.questions):
            exam = self.exams.setdefault(name_key(entry.exam), _Exam(entry.exam))
            self._asked(position, exam, entry.maximum or 1.0)

    def add_links(self, source: Source) -> None:
        reading = self._read(source, "links")
        if not any(name_key(concept) in self.spellings for concept in reading.concepts):
            words = f"no link names a concept of {self.map.file}, so nothing is derived from them"
            self.notices.append(f"{reading.file}: {words}.")
        self.links = tuple(
            dict.fromkeys(
                Link(self._spelling(link.prerequisite), self._spelling(link.concept), link.level)
                for link, _ in reading.links
            )
        )

    def add_tags(self, source: Source) -> None:
        reading = self._read(source, "tags")
        students = self._students_of(reading).tolist()
        self._add_tags(reading, students, [self._tagged(reading, q) for q in reading.questions])

    def _add_tags(self, reading: Reading, students: list[int], questions: list[_Asked]) -> None:
        tested = [list(self.skills[asked.mapped]) for asked in questions]
        for tag in reading.tags:
            skill = self._respelt(tag.skill)
            place = place_among(tested[tag.question], skill, reading, tag, self.map.file)
            questions[tag.question].tags.append((students[tag.student], place, tag.shown))

    def evidence(self) -> Evidence:
        exams = self._exams_in_order()
        if len(exams) > 1 and self.known.codes:
            order = ", then ".join(exam.name for exam in exams)
            self.notices.append(f"The exams are taken in this order, oldest first: {order}.")
        columns = [
            asked for at in sorted(self.asked) if self.skills[at] for asked in self.asked[at]
        ]
        columns.sort(key=lambda asked: exams.index(asked.exam))
        points = np.full((len(self.known.codes), len(columns)), np.nan)
        questions = []
        for column, asked in enumerate(columns):
            for students, marks in asked.marks:
                points[students, column] = marks
            entry = self.map.questions[asked.mapped]
            questions.append(
                Question(
                    name=entry.name,
                    skills=tuple(self.skills[asked.mapped]),
                    maximum=asked.maximum,
                    pass_share=PASS_SHARE if entry.pass_share is None else entry.pass_share,
                    format=entry.format,
                    purpose=entry.purpose,
                    exam=exams.index(asked.exam),
                )
            )
        tags = (
            (student, column, skill, shown)
            for column, asked in enumerate(columns)
            for student, skill, shown in asked.tags
        )
        return Evidence(
            students=tuple(self.known.codes.values()),
            questions=tuple(questions),
            points=points,
            tags=np.fromiter(tags, TAG),
            links=self.links,
            exams=tuple(exam.name for exam in exams),
        )

    def _read(self, source: Source, kind: str) -> Reading:
        return settled(self._noted(read(source, self.replies.options(source, kind))))

    def _noted(self, reading: Reading) -> Reading:
        if reading.error:
            raise reading.error
        self.readings.append(reading)
        self.replies.check_choices(reading)
        self.notices += [f"{reading.file}: {notice}" for notice in reading.notices]
        return reading

    def _spelling(self, concept: str) -> str:
        return self.spellings.setdefault(name_key(concept), concept)

    def _respelt(self, skill: Skill) -> Skill:
        return Skill(self._spelling(skill.concept), skill.level)

    def _candidates(self, question: str, exam: str) -> list[int]:
        """The map's questions that this one could be. An exam left unsaid matches any."""
        namesakes = self.namesakes.get(name_key(question), [])
        for wanted in (name_key(exam), "") if exam else ():
            if found := [p for p in namesakes if name_key(self.map.questions[p].exam) == wanted]:
                return found
        return [] if exam else namesakes

    def _maxima(self, exam: str) -> dict[str, float]:
        """By question name where the map is unambiguous, and as "Q1 of Quiz" for each exam's."""
        maxima = {}
        for entry in self.map.questions:
            stated = {self.map.questions[at].maximum for at in self._candidates(entry.name, exam)}
            if len(stated) == 1 and (maximum := stated.pop()):
                maxima[entry.name] = maximum
            if entry.exam and entry.maximum:
                maxima[entry.full_name] = entry.maximum
        return maxima

    def _mapped(self, reading: Reading, entry: QuestionEntry, exam: str) -> int:
        found = (self._candidates(name, exam) for name in (entry.name, *entry.aliases))
        candidates = next(filter(None, found), [])
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            exams = ", ".join(self.map.questions[position].exam for position in candidates)
            cause = (
                f"is in several exams of {self.map.file} ({exams}). "
                "Add an exam column, or name the file after its exam"
            )
        else:
            cause = f"is not in {self.map.file}. Add it there with the concepts that it tests"
        of_exam = f" of {exam}" if exam else ""
        raise reading.error_at(entry.row, f"the question “{entry.name}”{of_exam} {cause}")

    def _asked(self, position: int, exam: _Exam, maximum: float) -> _Asked:
        for asked in self.asked[position]:
            if asked.exam is exam:
                return asked
        self.asked[position].append(asked := _Asked(position, exam, maximum))
        return asked

    def _tagged(self, reading: Reading, entry: QuestionEntry) -> _Asked:
        sittings = self.asked[self._mapped(reading, entry, entry.exam)]
        named = [asked for asked in sittings if name_key(asked.exam.name) == name_key(entry.exam)]
        if len(named or sittings) > 1:
            exams = ", ".join(asked.exam.name for asked in sittings)
            cause = f"is in several exams ({exams}). Say which in an exam column"
            raise reading.error_at(entry.row, f"the question “{entry.name}” {cause}")
        return (named or sittings)[0]

    def _students_of(self, reading: Reading) -> NDArray[np.intp]:
        """Each one's position in the class, which gains those whom no earlier file named."""
        people, codes = list(map(Person.of, reading.students)), self.known.codes
        found, before = self.known.find(people, reading.file), len(codes)
        if near := self.known.near(people, found):
            decision = near_matches(reading.students, {at: codes[s] for at, s in near.items()})
            decision = decision.answered(self.replies.answers_for(reading.file))
            settled(self._noted(Reading(reading.file, decisions=(decision,))))
            if decision.answer == "same":
                found = self.known.find(people, reading.file, near)
        students = self.known.enrol(people, found)
        if before:
            new = list(codes.values())[before:]
            self._notice(reading, "these students are in no earlier file:", new)
        return np.array(students, np.intp)

    def _exams_in_order(self) -> list[_Exam]:
        exams = list(self.exams.values())
        dated = iter(sorted((exam for exam in exams if exam.dates), key=lambda e: min(e.dates)))
        # An exam with no date keeps the place in which it was given.
        return [next(dated) if exam.dates else exam for exam in exams]

    def _names(self, positions: Iterable[int]) -> list[str]:
        return [self.map.questions[position].name for position in positions]

    def _notice(self, reading: Reading, words: str, names: Sequence[str]) -> None:
        if names:
            self.notices.append(f"{reading.file}: {words} {listed(names, 5)}.")
