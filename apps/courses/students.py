"""Finding and creating students by their identifiers. A name never identifies anyone."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction

from knowzones.errors import InputError
from knowzones.formats.reading import INSTITUTION_SCHEMES

from .changes import changing, lock
from .models import Course, Identifier, Student

MAX_LENGTH = 255

Key = tuple[str, str]


class Person(NamedTuple):
    """A student as a file lists them. A new student is shown by their first identifier."""

    identifiers: Mapping[str, str]  # Kind to value.
    name: str = ""
    section: str = ""
    place: str = ""  # Such as "row 3", for messages.


class Match(NamedTuple):
    student: Student | None
    # For someone not found: the one student whose identifier differs only in leading zeros.
    near: Student | None = None


def match(course: Course, people: Sequence[Person], *, file: str = "") -> list[Match]:
    """Who each person already is in the course. Changes nothing."""
    roster = _Roster(course)
    found = roster.find(people, {}, file)
    near = roster.near(people, found)
    return [Match(student, near.get(index)) for index, student in enumerate(found)]


@transaction.atomic
def enrol(
    course: Course,
    people: Sequence[Person],
    *,
    file: str = "",
    same_as: Mapping[int, int] | None = None,
) -> list[int]:
    """Find or create each person's student, and return the primary keys in the same order.

    `same_as` maps a position in `people` to the student confirmed as its near match. A known
    student gains any new identifiers, a name if they had none, and the section given.
    """
    lock(course)
    roster = _Roster(course)
    codes = {student.code for student in roster.students.values()}
    students, edited = [], []
    for person, student in zip(people, roster.find(people, same_as or {}, file), strict=True):
        if student is None:
            student = Student(
                course_id=course.pk,
                code=_claim_code(person, codes),
                name=person.name,
                section=person.section,
            )
        else:
            details = (student.name or person.name, person.section or student.section)
            if details != (student.name, student.section):
                student.name, student.section = details
                edited.append(student)
        students.append(student)
    Student.objects.bulk_create([student for student in students if student.pk is None])
    # An upsert, because bulk_update builds a CASE branch for every row and is far slower.
    Student.objects.bulk_create(
        edited, update_conflicts=True, unique_fields=["pk"], update_fields=["name", "section"]
    )
    Identifier.objects.bulk_create(
        Identifier(course_id=course.pk, student_id=student.pk, kind=kind, value=value)
        for person, student in zip(people, students, strict=True)
        for key, (kind, value) in _identifiers(person).items()
        if key not in roster.owners
    )
    return [student.pk for student in students]


def edit_student(
    student: Student, name: str, section: str, identifiers: Sequence[tuple[str, str]]
) -> None:
    """Replace the student's details. `identifiers` are kinds and values; a blank one is dropped."""
    given = {
        _key(kind, text.strip()): (kind, text.strip()) for kind, text in identifiers if text.strip()
    }
    values = [value for _, value in given.values()]
    if not values:
        raise InputError("A student needs at least one identifier.")
    if max(map(len, (name, section, *values))) > MAX_LENGTH:
        raise InputError(f"A name, section or identifier may have {MAX_LENGTH} characters.")
    with changing(student.course):
        roster = _Roster(student.course)
        for key, (_, value) in given.items():
            if (owner := roster.owners.get(key, student)) != student:
                raise InputError(
                    f"{value} belongs to {owner.name or owner.code}. "
                    "If that is the same student, merge the two records."
                )
        held = {(each.kind, each.value): each.pk for each in student.identifiers.all()}
        student.identifiers.filter(pk__in=[held[k] for k in held.keys() - given.values()]).delete()
        Identifier.objects.bulk_create(
            Identifier(course_id=student.course_id, student=student, kind=kind, value=value)
            for kind, value in given.values()
            if (kind, value) not in held
        )
        if student.code not in values:
            taken = {other.code for other in roster.students.values() if other != student}
            student.code = _claim_code(Person(dict([next(iter(given.values()))])), taken)
        student.name, student.section = name, section
        student.save(update_fields=["code", "name", "section"])


class _Roster:
    """A course's students, indexed by identifier."""

    def __init__(self, course: Course) -> None:
        self.students = Student.objects.filter(course=course).in_bulk()
        self.owners = {
            _key(kind, value): self.students[pk]
            for kind, value, pk in course.identifiers.values_list("kind", "value", "student")
            if pk in self.students  # A preview holds no lock, so an import may land in between.
        }

    def find(
        self, people: Sequence[Person], same_as: Mapping[int, int], file: str
    ) -> list[Student | None]:
        found = []
        first_listed: dict[Key | int, int] = {}
        for index, person in enumerate(people):
            identifiers = _identifiers(person)
            try:
                student = self._student_of(person, identifiers, same_as.get(index))
                claims: dict[Key | int, str] = {
                    key: value for key, (_, value) in identifiers.items()
                }
                if student:
                    claims[student.pk] = student.code
                for claim, who in claims.items():
                    if (first := first_listed.setdefault(claim, index)) != index:
                        other = people[first].place or f"entry {first + 1}"
                        raise InputError(f"student {who} is listed twice, here and in {other}")
            except InputError as error:
                raise InputError(error.cause, file=file, place=person.place) from None
            found.append(student)
        return found

    def _student_of(
        self, person: Person, identifiers: dict[Key, Key], confirmed: int | None
    ) -> Student | None:
        if not identifiers:
            raise InputError("the student has no identifier")
        texts = (person.name, person.section, *person.identifiers.values())
        if max(map(len, texts)) > MAX_LENGTH:
            raise InputError(
                f"a student's identifier, name or section is over {MAX_LENGTH} characters"
            )
        named = {
            self.owners[key]: value for key, (_, value) in identifiers.items() if key in self.owners
        }
        if confirmed is not None:
            if confirmed not in self.students:
                raise InputError("the student chosen as a match is not in this course")
            named.setdefault(self.students[confirmed], "the chosen match")
        if len(named) > 1:
            both = ", but ".join(f"{value} is student {s.code}" for s, value in named.items())
            raise InputError(f"the identifiers belong to different students: {both}")
        return next(iter(named), None)

    def near(self, people: Sequence[Person], found: list[Student | None]) -> dict[int, Student]:
        """Pair the people not found with students not listed, where neither has a second choice."""
        listed = set(found)
        unlisted = defaultdict(set)
        for key, student in self.owners.items():
            if student not in listed:
                unlisted[_without_zeros(key)].add(student)
        suitors = defaultdict(list)
        for index, person in enumerate(people):
            if found[index] is None:
                options = {s for key in _identifiers(person) for s in unlisted[_without_zeros(key)]}
                if len(options) == 1:
                    suitors[options.pop()].append(index)
        return {indexes[0]: student for student, indexes in suitors.items() if len(indexes) == 1}


def _key(kind: str, value: str) -> Key:
    return ("", value.casefold()) if kind in INSTITUTION_SCHEMES else (kind, value)


def _without_zeros(key: Key) -> Key:
    kind, value = key
    return (kind, value.lstrip("0")) if value.isdecimal() else key


def _identifiers(person: Person) -> dict[Key, Key]:
    """Each identifier that is not blank: what it is matched by, and its kind and value."""
    identifiers: dict[Key, Key] = {}
    for kind, text in person.identifiers.items():
        if value := text.strip():
            identifiers.setdefault(_key(kind, value), (kind, value))
    return identifiers


def _claim_code(person: Person, taken: set[str]) -> str:
    kind, code = next(iter(_identifiers(person).values()))
    while code in taken:  # One tool's number can equal another student's id.
        code = f"{kind}:{code}"
    taken.add(code)
    return code
