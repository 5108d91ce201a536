"""A researcher's practice logs.

Files are read outside any transaction, since on SQLite one would hold up every other writer.
"""

from dataclasses import asdict, replace
from typing import Any

from django.db.models import Q, QuerySet

from knowzones.errors import InputError
from knowzones.formats import LIMITS, Source
from knowzones.formats.logs import LogOptions, open_log

from ...courses.api import User
from ..models import AttributeTable, DataSet, Release
from .inputs import Inputs
from .previews import preview_of
from .releases import releases_for

MOST_ATTRIBUTE_TABLES = 10


def data_sets_of(user: User) -> QuerySet[DataSet]:
    """The user's own. A copy of a course's answers is theirs only while they may take one."""
    return DataSet.objects.filter(Q(release=None) | Q(release__in=releases_for(user)), owner=user)


def add_data_set(
    owner: User, file: Source, *, simulated: bool = False, release: Release | None = None
) -> DataSet:
    """Keep a log. It is `ready` if it could be read; if not, its preview says what to correct."""
    open_log(file, limits=LIMITS)  # What is no table at all is refused before it is stored.
    data_set = DataSet.objects.create(
        owner=owner, name=file.name[:255], data=file.data, simulated=simulated, release=release
    )
    _refresh(data_set)
    return data_set


def take_release(user: User, release: Release) -> DataSet:
    course = release.course
    file = Source(f"{course.name} {course.term}".strip()[:240] + ".csv", bytes(release.data))
    return add_data_set(user, file, simulated=course.simulated, release=release)


def revise_data_set(data_set: DataSet, **changes: Any) -> None:
    """Change some of the `LogOptions`. Analyses that exist keep the ones that they had."""
    options = data_set.options | changes
    if options.get("sheet", "") != data_set.options.get("sheet", ""):
        options = {"sheet": options["sheet"]}  # What was said of one sheet is not true of another.
    data_set.options = asdict(LogOptions(**options | {"keep": None}))
    _refresh(data_set)


def bin_column(data_set: DataSet, column: str, bins: int | list[float] | None) -> None:
    """Cut a numeric column into so many bins, or at these values, or no longer."""
    chosen = data_set.options.get("bins", {}) | {column: bins}
    chosen = {name: cuts for name, cuts in chosen.items() if cuts is not None}
    replace(Inputs.of(data_set), options=data_set.options | {"bins": chosen}).read()
    revise_data_set(data_set, bins=chosen)


def join_attributes(data_set: DataSet, file: Source) -> AttributeTable:
    """Join a table of attributes, in place of any of that name. One that fails changes nothing."""
    if not data_set.ready:
        raise InputError("Correct the log's columns before you join a table to it.")
    open_log(file, limits=LIMITS)
    others = data_set.attribute_tables.filter(joined=True).exclude(name=file.name[:255])
    if len(others) >= MOST_ATTRIBUTE_TABLES:
        raise InputError(f"A log takes at most {MOST_ATTRIBUTE_TABLES} tables of attributes.")
    table = data_set.attribute_tables.create(name=file.name[:255], data=file.data, joined=False)
    joined = [*(other.pk for other in others), table.pk]
    try:
        replace(Inputs.of(data_set), attributes=joined).read()
    except InputError:
        table.delete()
        raise
    data_set.attribute_tables.update(joined=Q(pk__in=joined))
    _refresh(data_set)
    return table


def remove_attributes(table: AttributeTable) -> None:
    table.joined = False
    table.save(update_fields=["joined"])
    data_set = table.data_set
    bins = data_set.options.get("bins", {})
    revise_data_set(data_set, bins={})
    left = {column["name"] for column in data_set.preview.get("columns", ())}
    if kept := {name: cuts for name, cuts in bins.items() if name in left}:
        revise_data_set(data_set, bins=kept)


def delete_data_set(data_set: DataSet) -> None:
    """Delete a log, with every search and fit of it."""
    data_set.delete()


def _refresh(data_set: DataSet) -> None:
    data_set.preview = preview_of(data_set)
    data_set.save(update_fields=["options", "preview"])
