"""The tables as the database has them now, which may be as an earlier release left them."""

from collections.abc import Collection
from typing import Any

from django.db import OperationalError, connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import AutoField, Field, Model

from knowzones.errors import InputError

Migration = tuple[str, str]  # Its app and name.
Table = type[Model]

# Whoever read a session's key could use it, and both are worthless after a restore.
LEFT_OUT = {"django_session", "accounts_attempt"}
# An install has these before anyone has used it. The invitation is the first account's.
BOOKKEEPING = {*LEFT_OUT, "django_content_type", "auth_permission", "courses_invitation"}


def connect() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise InputError(f"Cannot open the database: {str(error).strip()}") from error


def applied_migrations() -> set[Migration]:
    loader = MigrationLoader(connection)
    applied = {
        (app, name) for app, name in loader.applied_migrations if app in loader.migrated_apps
    }
    check_known(applied, "The database")
    return applied


def all_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def check_known(migrations: set[Migration], holder: str) -> None:
    if unknown := migrations - all_migrations():
        raise InputError(
            f"{holder} comes from a later release, or one with other apps: this one has no "
            f"migration {'.'.join(min(unknown))}. Use that release or a later one."
        )


def tables_after(migrations: Collection[Migration]) -> dict[str, Table]:
    state = MigrationLoader(None).project_state(sorted(migrations))
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed
        and not model._meta.proxy
        and model._meta.app_label not in state.real_apps
    }


def in_use(tables: dict[str, Table]) -> bool:
    return any(tables[name]._base_manager.exists() for name in tables.keys() - BOOKKEEPING)


def columns_of(table: Table) -> dict[str, Any]:
    fields: list[Field] = list(table._meta.local_concrete_fields)
    return {str(f.column): f for f in fields if not getattr(f, "generated", False)}


def last_id(table: Table) -> int | None:
    """The highest id ever given out. Undo records name deleted rows, so none may be given twice."""
    if not isinstance(table._meta.pk, AutoField):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                "SELECT seq FROM sqlite_sequence WHERE name = %s", [table._meta.db_table]
            )
        else:
            cursor.execute(f"SELECT pg_sequence_last_value({_SEQUENCE})", _sequence_of(table))
        return (cursor.fetchone() or [None])[0]


def set_last_id(table: Table, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            name = table._meta.db_table
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [name, last])
        else:
            cursor.execute(f"SELECT setval({_SEQUENCE}, %s)", [*_sequence_of(table), last])


_SEQUENCE = "pg_get_serial_sequence(%s, %s)::regclass"


def _sequence_of(table: Table) -> list[Any]:
    return [connection.ops.quote_name(table._meta.db_table), table._meta.pk.column]
