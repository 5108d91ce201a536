"""Which exam each file of an upload goes to, and which others it could."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import chain, count
from pathlib import PurePath

from django.db.models import Exists, OuterRef

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats import KINDS, Reading

from ..courses.api import Course
from ..exams.api import Question, QuestionSkill
from .models import Answer, Import

EVERY = "every"
# What platforms and browsers add to an exam's name. A gradebook looks for the name without it.
REPORT_ENDING = re.compile(
    r"(?:(?: quiz)? student analysis(?: report)?|[ _-]+(?:scores|grades|responses)"
    r"| ?\(responses\))?(?: ?\(\d+\))?$",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Destination:
    """A stored exam, or one that a file of this upload will create."""

    key: str  # Its value in the preview's list.
    name: str
    exam_id: int | None = None
    date: datetime.date | None = None
    maxima: dict[str, float | None] = field(default_factory=dict)  # By each question's name_key.
    marked: bool = False
    mapped: bool = False
    file: str = ""  # The marks file of this upload that goes to it.


@dataclass(frozen=True)
class Route:
    """Where one file goes."""

    destinations: Sequence[Destination] = ()
    chosen: str = ""
    offers: dict[str, str] = field(default_factory=dict)  # Key to label.
    new: Destination | None = None  # The exam that the user may name.
    warning: str = ""
    refusal: str = ""  # Why the user has to choose.


class Router:
    """Routes the files of one upload in turn, so that each may join an exam of those before it."""

    def __init__(self, course: Course) -> None:
        exams = {e.pk: Destination(f"exam-{e.pk}", e.name, e.pk) for e in course.exams.all()}
        questions = Question.objects.filter(exam__course=course).values_list(
            "exam",
            "name",
            "maximum",
            Exists(Answer.objects.filter(question=OuterRef("pk"), points__isnull=False)),
            Exists(QuestionSkill.objects.filter(question=OuterRef("pk"))),
        )
        for exam_id, name, maximum, marked, mapped in questions:
            exams[exam_id].maxima[name_key(name)] = maximum
            exams[exam_id].marked |= marked
            exams[exam_id].mapped |= mapped
        self.known = list(exams.values())

    def route(self, upload: Import, reading: Reading) -> Route:
        if not reading.questions:
            return Route()
        named = list(dict.fromkeys(entry.exam for entry in reading.questions))
        if any(named):
            route = Route([self._named(name or self._fresh_name(upload)) for name in named])
        elif reading.kind == "questions":
            route = self._choose_for_questions(upload, reading)
        else:
            route = self._choose(upload, reading)
        for destination in route.destinations:
            if destination not in self.known:
                self.known.append(destination)
            if reading.marks:
                destination.marked, destination.file = True, upload.name
            destination.mapped |= bool(reading.map)
        for entry in reading.questions:
            for destination in destinations_for(entry.name, entry.exam, route):
                key = name_key(entry.name)
                destination.maxima.setdefault(key, None)
                if reading.map and entry.maximum:
                    destination.maxima[key] = entry.maximum
        return route

    def _choose(self, upload: Import, reading: Reading) -> Route:
        names = {name_key(entry.name) for entry in reading.questions}
        shared = {known: len(names & known.maxima.keys()) for known in self.known}
        alike = [
            known for known in self.known if 2 * shared[known] > min(len(names), len(known.maxima))
        ]
        own = Destination(
            f"new-{upload.pk}", upload.choices.get("name") or self._fresh_name(upload)
        )
        options = {known.key: [known] for known in self.known}
        offers = {known.key: known.name for known in self.known}
        if reading.kind != "tags":
            options[own.key], offers[own.key] = [own], "A new exam"

        def fit(known: Destination) -> tuple[bool, int, bool, float, int]:
            likeness = SequenceMatcher(None, known.file, upload.name).ratio()
            ready = known.mapped if reading.kind == "tags" else not known.mapped
            return bool(known.file), shared[known], ready, likeness, self.known.index(known)

        # Many exams call their questions Q1, Q2. So unless the user says so, marks neither replace
        # marks nor join a stored exam of another name that is much longer.
        title = name_key(self._file_title(upload))
        namesakes = [known for known in alike if name_key(known.name) == title]

        def takes_marks(known: Destination) -> bool:
            fits = 2 * shared[known] > len(known.maxima) or not known.exam_id or known in namesakes
            return fits and not known.marked

        is_marks = bool(reading.marks)
        best = max(filter(takes_marks, alike) if is_marks else alike, key=fit, default=None)
        default = best.key if best else own.key
        # A correction taken for a new exam would count every answer twice.
        repeated = [k for k in namesakes if is_marks and k.marked and k.exam_id and not k.file]
        if repeated:
            default = ""
        if reading.kind != "marks" and len(holders := [k for k in self.known if shared[k]]) > 1:
            options[EVERY], offers[EVERY] = holders, "Every exam that has these questions"
            held = [name for known in holders for name in names & known.maxima.keys()]
            files = {known.file for known in holders}
            if len(held) == len(set(held)) or (len(files) == 1 and all(files)):
                default = EVERY

        chosen = upload.choices.get("exam", "")
        if chosen not in options:
            chosen = default if default in options else ""
        warning = ""
        if repeated and not chosen:
            refusal = (
                f"{repeated[0].name} already has marks for these questions. "
                "Choose that exam to correct them, or choose a new exam"
            )
            return Route(offers=offers, refusal=refusal)
        if is_marks and chosen == own.key and alike and not repeated:
            warning = (
                f"{alike[-1].name} has questions with these names. "
                "If this file holds its marks, or corrects them, choose that exam above."
            )
        new = own if chosen == own.key else None
        return Route(options.get(chosen, ()), chosen, offers, new, warning)

    def _choose_for_questions(self, upload: Import, reading: Reading) -> Route:
        """Their numbers fit any exam, so they join one only by its name or by coming with it."""
        title = reading.heading or self._file_title(upload)
        titled = [known for known in self.known if name_key(known.name) == name_key(title)]
        name = self._fresh_name(upload) if titled or not title else title
        own = Destination(f"new-{upload.pk}", upload.choices.get("name") or name)
        options = {known.key: known for known in (*self.known, own)}
        offers = {key: known.name for key, known in options.items()} | {own.key: "A new exam"}
        alongside = [known for known in self.known if known.file]
        default = [*titled, *(alongside if len(alongside) == 1 else ()), own][0]
        chosen = options.get(upload.choices.get("exam", ""), default)
        twins = [known for known in self.known if len(known.maxima) == len(reading.questions)]
        warning = ""
        if chosen is own and twins and "exam" not in upload.choices:
            warning = f"{twins[-1].name} has as many questions. If these are they, choose it above."
        return Route([chosen], chosen.key, offers, own if chosen is own else None, warning)

    def _named(self, name: str) -> Destination:
        match = (known for known in self.known if name_key(known.name) == name_key(name))
        return next(match, None) or Destination(f"named-{name_key(name)}", name)

    def _file_title(self, upload: Import) -> str:
        stem = REPORT_ENDING.sub("", PurePath(upload.name.removesuffix(".gz")).stem)
        words = stem.replace("_", " ").replace("-", " ").split()
        name = " ".join(word for word in words if word.lower() not in KINDS)[:200]
        return name[:1].upper() + name[1:]

    def _fresh_name(self, upload: Import) -> str:
        """The file's name where it says more than the file's kind, else the next free number."""
        name = self._file_title(upload)
        numbered = (f"{name or 'Exam'} {number}" for number in count(2 if name else 1))
        taken = {"", *(name_key(known.name) for known in self.known)}
        return next(free for free in chain([name], numbered) if name_key(free) not in taken)


def destinations_for(question: str, exam: str, route: Route) -> Sequence[Destination]:
    """Which of a file's destinations one of its questions belongs to."""
    if len(route.destinations) == 1:
        return route.destinations
    if route.chosen == EVERY:
        return [each for each in route.destinations if name_key(question) in each.maxima]
    return [each for each in route.destinations if name_key(each.name) == name_key(exam)]
