"""Filling an empty install from a backup: wholly, or not at all."""

import json
import zlib
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from psycopg2.extras import execute_values

from knowzones.errors import InputError

from . import schema
from .layout import FORMAT, MANIFEST, part_name

# Both databases take these as the backup spells them.
AS_WRITTEN = (
    models.IntegerField,
    models.FloatField,
    models.BooleanField,
    models.CharField,
    models.TextField,
    models.JSONField,
)
DAMAGE = (
    BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,  # From zipfile, where a header claims encryption or an unknown method.
    LookupError,
    TypeError,
    ValueError,
    ValidationError,
    IntegrityError,
)


def restore(path: Path) -> int:
    """Rebuild the schema that the backup was made on, fill it, and migrate. Returns the rows."""
    schema.connect()
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise InputError("comes from a later release. Use that one.", file=str(path))
            migrations = {(app, name) for app, name in manifest["migrations"]}
            schema.check_known(migrations, "The backup")
            # SQLite changes a schema only with its checks off, and not once a transaction is open.
            with connection.constraint_checks_disabled(), transaction.atomic():
                _drop_empty_install()
                _migrate_to(migrations)
                rows = _fill(archive, manifest["tables"], schema.tables_after(migrations))
                connection.check_constraints()
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(
            "is damaged, or is not a KnowZones backup. Nothing was changed.", file=str(path)
        ) from error
    call_command("migrate", interactive=False, verbosity=0)
    return rows


def _drop_empty_install() -> None:
    tables = schema.tables_after(schema.applied_migrations())
    names = [connection.ops.quote_name(name) for name in tables]
    with connection.cursor() as cursor:
        if names and connection.vendor == "postgresql":  # SQLite's transaction has locked them.
            cursor.execute(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
        if schema.in_use(tables):
            raise InputError(
                "This install has data in it, and a restore never overwrites any. "
                "Restore into a new --data-dir or an empty database."
            )
        cascade = " CASCADE" if connection.vendor == "postgresql" else ""
        for name in [*names, "django_migrations"]:
            cursor.execute(f"DROP TABLE IF EXISTS {name}{cascade}")


def _migrate_to(migrations: set[schema.Migration]) -> None:
    executor = MigrationExecutor(connection)
    newest = executor.loader.graph.leaf_nodes()
    steps = executor.migration_plan(newest, clean_start=True)
    plan = [step for step in steps if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(newest, plan)
    if connection.vendor == "postgresql":
        # Adding a foreign key makes it immediate until the commit, and rows come in any order.
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")


def _fill(archive: ZipFile, written: dict[str, Any], tables: dict[str, schema.Table]) -> int:
    expected = {
        name: set(schema.columns_of(table))
        for name, table in tables.items()
        if name not in schema.LEFT_OUT
    }
    if expected != {name: set(entry["columns"]) for name, entry in written.items()}:
        raise InputError("The backup's tables are not those that its migrations make here.")
    for name, entry in written.items():
        try:
            _fill_table(archive, name, tables[name], entry)
        except DataError as error:  # SQLite checks no lengths, and allows null characters.
            cause = str(error).splitlines()[0]
            raise InputError(f"This database refuses a value of {name}: {cause}") from error
    return sum(entry["rows"] for entry in written.values())


def _fill_table(archive: ZipFile, name: str, table: schema.Table, entry: dict[str, Any]) -> None:
    columns = schema.columns_of(table)
    fields = [columns[column] for column in entry["columns"]]
    readers = [(at, read) for at, f in enumerate(fields) if (read := _reader(f, archive))]
    has_files = any(isinstance(field, models.BinaryField) for field in fields)

    def prepared(row: list[Any]) -> list[Any]:
        for at, read in readers:
            if row[at] is not None:
                row[at] = read(row[at])
        return row

    if (rows := table._base_manager.all()).exists():  # A migration made them; the backup has them.
        rows._raw_delete(connection.alias)
    for number in range(entry["parts"]):
        part = json.loads(archive.read(part_name(name, number)))
        _insert(name, entry["columns"], map(prepared, part), 1 if has_files else 1000)
    if rows.count() != entry["rows"]:
        raise BadZipFile
    if entry["last_id"]:
        schema.set_last_id(table, entry["last_id"])


def _reader(field: Any, archive: ZipFile) -> Callable[[Any], Any] | None:
    while field.is_relation:
        field = field.target_field
    if isinstance(field, AS_WRITTEN):
        return None
    if isinstance(field, models.BinaryField):
        return archive.read
    if isinstance(field, models.DateTimeField):  # As SQLite stores it, and compares it.
        return lambda text: str(datetime.fromisoformat(text).replace(tzinfo=None))
    database = transaction.get_connection()  # `connection` looks it up at every use.
    return lambda text: field.get_db_prep_save(field.to_python(text), database)


def _insert(table: str, columns: list[str], rows: Iterable[Any], at_once: int) -> None:
    """In plain SQL: the ORM is several times slower, and would renew `auto_now` times."""
    quote = connection.ops.quote_name
    into = f"INSERT INTO {quote(table)} ({', '.join(map(quote, columns))}) VALUES"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            execute_values(cursor.cursor, f"{into} %s", rows, page_size=at_once)
        else:
            cursor.cursor.executemany(f"{into} ({', '.join(['%s'] * len(columns))})", rows)
