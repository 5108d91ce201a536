"""Looking a student up as someone would type them."""

import re
import unicodedata

from django.db.models import Case, QuerySet, When
from django.db.models.functions import Length

from .models import Course, Student

_ACCENTS = re.compile("[\u0300-\u036f]")


def search_students(course: Course, text: str = "") -> QuerySet[Student]:
    """The students whose name, section or identifiers hold every word of `text`, by code."""
    digits = Case(When(code__regex=r"^[0-9]+$", then=Length("code")), default=0)
    students = course.students.order_by(digits, "code")  # 9 comes before 10.
    words = _plain(text).split()
    if not words:
        return students
    # Compared here, because SQLite ignores neither accents nor the case of letters beyond ASCII.
    rows = course.students.values_list("pk", "name", "section")
    details = {pk: f"{name} {section}" for pk, name, section in rows}
    for pk, value in course.identifiers.values_list("student", "value"):
        details[pk] = f"{details.get(pk, '')} {value}"
    plain = {pk: _plain(detail) for pk, detail in details.items()}
    return students.filter(pk__in=[pk for pk in plain if all(w in plain[pk] for w in words)])


def _plain(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
