"""Finding and creating a course's students, by the rules of `formats.identities`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction

from knowzones.errors import InputError
from knowzones.formats.identities import Identities, Person, claim_code, key_of

from .changes import changing, lock
from .models import Course, Identifier, Student

MAX_LENGTH = 255


class Match(NamedTuple):
    student: Student | None
    # For someone not found: the one student whose identifier differs only in leading zeros.
    near: Student | None = None


def match(course: Course, people: Sequence[Person], *, file: str = "") -> list[Match]:
    """Who each person already is in the course. Changes nothing."""
    students, known = _roster(course)
    found = _find(known, people, file)
    near = {index: students[pk] for index, pk in known.near(people, found).items()}
    return [Match(students[pk] if pk else None, near.get(index)) for index, pk in enumerate(found)]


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
    stored, known = _roster(course)
    codes = set(known.codes.values())
    students, edited = [], []
    for person, pk in zip(people, _find(known, people, file, same_as), strict=True):
        if pk is None:
            student = Student(
                course_id=course.pk,
                code=claim_code(person, codes),
                name=person.name,
                section=person.section,
            )
        else:
            student = stored[pk]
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
        for key, (kind, value) in person.keyed().items()
        if key not in known.owners
    )
    return [student.pk for student in students]


def edit_student(
    student: Student, name: str, section: str, identifiers: Sequence[tuple[str, str]]
) -> None:
    """Replace the student's details. `identifiers` are kinds and values; a blank one is dropped."""
    stripped = ((kind, text.strip()) for kind, text in identifiers)
    given = {key_of(kind, value): (kind, value) for kind, value in stripped if value}
    values = [value for _, value in given.values()]
    if not values:
        raise InputError("A student needs at least one identifier.")
    if max(map(len, (name, section, *values))) > MAX_LENGTH:
        raise InputError(f"A name, section or identifier may have {MAX_LENGTH} characters.")
    with changing(student.course):
        students, known = _roster(student.course)
        for key, (_, value) in given.items():
            if (owner := students[known.owners.get(key, student.pk)]) != student:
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
            taken = {other.code for other in students.values() if other != student}
            student.code = claim_code(Person(dict([next(iter(given.values()))])), taken)
        student.name, student.section = name, section
        student.save(update_fields=["code", "name", "section"])


def _roster(course: Course) -> tuple[dict[int, Student], Identities]:
    students = Student.objects.filter(course=course).in_bulk()
    identifiers = course.identifiers.values_list("kind", "value", "student")
    # Without the course's lock, an import may land between the two queries.
    held = (row for row in identifiers if row[2] in students)
    return students, Identities({pk: student.code for pk, student in students.items()}, held)


def _find(
    known: Identities, people: Sequence[Person], file: str, same_as: Mapping[int, int] | None = None
) -> list[int | None]:
    for person in people:
        if max(map(len, (person.name, person.section, *person.identifiers.values()))) > MAX_LENGTH:
            cause = f"a student's identifier, name or section is over {MAX_LENGTH} characters"
            raise InputError(cause, file=file, place=person.place)
    return known.find(people, file, same_as)
