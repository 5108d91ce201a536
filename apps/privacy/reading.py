"""Reading the audit log, newest first."""

import pandas as pd
from django.db.models import QuerySet

from ..courses.api import Course, User
from .models import Entry


def entries_of(course: Course) -> QuerySet[Entry]:
    # After a restore, a new course can be given the number of one that was deleted.
    return Entry.objects.filter(course_id=course.pk, at__gte=course.created_at)


def entries_by(user: User) -> QuerySet[Entry]:
    """What a user did, in courses and outside them."""
    return Entry.objects.filter(user_id=user.pk)


def as_table(entries: QuerySet[Entry]) -> pd.DataFrame:
    rows = [
        (entry.at.isoformat(), entry.email, entry.kind, entry.what, entry.address, entry.by_api)
        for entry in entries.iterator()
    ]
    return pd.DataFrame(rows, columns=["when", "who", "kind", "what", "address", "by_api"])
