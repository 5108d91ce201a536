"""Two records of one student, as when two tools knew them by different identifiers."""

from django.db import IntegrityError, transaction

from knowzones.errors import InputError
from knowzones.phrases import listed

from ..courses.api import Course, changing
from .models import Answer


def merge_students(course: Course, kept_id: int, other_id: int) -> None:
    """Move all that belongs to the other record to the kept one, unless that would lose a mark."""
    with changing(course):
        students = course.students.in_bulk([kept_id, other_id])
        if len(students) < 2:
            raise InputError("Choose another student of this course.")
        kept, other = students[kept_id], students[other_id]
        theirs = Answer.objects.filter(student=other).values("question")
        both = Answer.objects.filter(student=kept, question__in=theirs)
        if clashes := both.values_list("question__name", "question__exam__name"):
            questions = listed([f"{question} of {exam}" for question, exam in clashes])
            raise InputError(
                f"Both {kept.code} and {other.code} have an answer to {questions}, so they may be "
                "two students. If one is a mistake, undo the import that brought it."
            )
        for relation in other._meta.related_objects:
            model, field = relation.field.model, relation.field.name
            try:
                with transaction.atomic():
                    model._default_manager.filter(**{field: other}).update(**{field: kept})
            except IntegrityError:
                what = model._meta.verbose_name
                raise InputError(f"Both records have a {what}. Remove one of them first.") from None
        kept.name, kept.section = kept.name or other.name, kept.section or other.section
        kept.save(update_fields=["name", "section"])
        other.delete()
        _rename_in_imports(course, other_id, kept_id)


def _rename_in_imports(course: Course, old: int, new: int) -> None:
    """So that an undo still sees which imports overlap."""
    for upload in course.imports.all():
        lists = [record.get("students", []) for record in upload.changes.values()]
        for ids in (listing := [ids for ids in lists if old in ids]):
            ids[ids.index(old)] = new
        if listing:
            upload.save(update_fields=["changes"])
