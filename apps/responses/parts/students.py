"""Finds or enrols the students that a file lists."""

from django.db.models import Max

from knowzones.formats.identities import near_matches

from ...courses.api import Course, Identifier, Person, Student, enrol, match
from ..models import Import
from .run import Later, Record, Run, abandoned, tally, unused


def apply(run: Run) -> Record | None:
    course, reading = run.course, run.reading
    if not reading.students:
        return None
    people = list(map(Person.of, reading.students))
    matches = match(course, people, file=reading.file)
    near = {at: found.near for at, found in enumerate(matches) if found.near}
    codes = {at: student.code for at, student in near.items()}
    if near and run.ask(near_matches(reading.students, codes)) == "different":
        near = {}
    before = _details(course)
    newest_identifier = course.identifiers.aggregate(pk=Max("pk", default=0))["pk"]
    same_as = {at: student.pk for at, student in near.items()}
    run.student_ids = enrol(course, people, file=reading.file, same_as=same_as)

    new = [pk for pk in run.student_ids if pk not in before]
    known = len(people) - len(new)
    run.effects.append(tally("student", {"new": len(new), "already in the course": known}))
    if before and not known:
        run.warnings.append(
            f"None of these students is among the {len(before):,} in the course. "
            "If they should be, check which column identifies them."
        )
    after = _details(course)
    gained = course.identifiers.filter(pk__gt=newest_identifier).values_list("pk", "student")
    return {
        "students": run.student_ids,
        "new_students": new,
        "edited": [[pk, old, after[pk]] for pk, old in before.items() if old != after[pk]],
        "identifiers": [pk for pk, student in gained if student in before],
    }


def undo(upload: Import, record: Record, later: Later) -> None:
    """A later file may rely on what this one said of a student, so theirs is left as it is."""
    listed_later = {pk for _, other in later for pk in other["students"]}
    for pk, (name, section), given in record["edited"]:
        if pk not in listed_later:
            untouched = Student.objects.filter(pk=pk, name=given[0], section=given[1])
            untouched.update(name=name, section=section)
    gained = upload.course.identifiers.filter(pk__in=record["identifiers"])
    gained.exclude(student__in=listed_later).delete()


def tidy(course: Course, undone: list[Record], applied: list[Record]) -> None:
    leftovers = course.students.filter(pk__in=abandoned("students", undone, applied))
    unused(leftovers, Identifier).delete()


def _details(course: Course) -> dict[int, tuple[str, str]]:
    return {row[0]: row[1:] for row in course.students.values_list("pk", "name", "section")}
