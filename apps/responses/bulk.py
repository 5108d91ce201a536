"""Rows in and out by the hundred thousand, where a model instance for each would cost seconds."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import batched, chain
from typing import Any

import numpy as np
from django.db import connection, transaction
from django.db.models import Model, QuerySet
from django.utils import timezone
from numpy.typing import NDArray

ROWS_AT_ONCE = 20_000
SQLITE_ROWS_AT_ONCE = 100  # Within the 999 parameters that any build of SQLite allows.
ROWS_WORTH_PLANNING = 100  # Fewer are quick under any plan.

type Rows = Iterable[Sequence[Any]]


def array_of(rows: QuerySet[Any], **types: str) -> NDArray[np.void]:
    """The named fields of `rows` as a record array. A null number becomes NaN."""
    sql, parameters = rows.order_by().values_list(*types).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return np.fromiter(cursor.cursor, np.dtype(list(types.items())))


def insert(model: type[Model], fields: Sequence[str], rows: Rows, clause: str = "") -> None:
    """Insert rows of values that the database's driver takes as they are."""
    if connection.vendor == "sqlite":
        _insert_values(model, fields, rows, clause)
    elif clause:
        _tell_planner(model, _insert_arrays(model, fields, rows, clause))
    else:
        _tell_planner(model, _copy(model, fields, rows))


def _insert_values(model: type[Model], fields: Sequence[str], rows: Rows, clause: str) -> None:
    """Starting a statement costs SQLite more than storing a row, so each takes many."""
    start, row = f"INSERT INTO {_target(model, fields)}", f"({', '.join('?' * len(fields))})"
    with connection.cursor() as cursor:
        for chunk in batched(rows, SQLITE_ROWS_AT_ONCE, strict=False):
            sql = f"{start} VALUES {', '.join([row] * len(chunk))} {clause}"
            cursor.cursor.connection.execute(sql, list(chain.from_iterable(chunk)))


def _copy(model: type[Model], fields: Sequence[str], rows: Rows) -> int:
    """The fastest way into PostgreSQL, but it cannot settle a conflict."""
    # csv writes None as "".
    nullable = [f.attname for f in model._meta.fields if f.null and f.attname in fields]
    nulls = f", FORCE_NULL ({', '.join(nullable)})" if nullable else ""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    text.seek(0)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {_target(model, fields)} FROM STDIN (FORMAT csv{nulls})", text)
        return cursor.rowcount


def _insert_arrays(model: type[Model], fields: Sequence[str], rows: Rows, clause: str) -> int:
    """psycopg2's executemany makes a round trip for each row; arrays make one for them all."""
    types = {field.column: field.db_type(connection) for field in model._meta.fields}
    arrays = ", ".join(f"%s::{types[field]}[]" for field in fields)
    sql = f"INSERT INTO {_target(model, fields)} SELECT * FROM unnest({arrays}) {clause}"
    written = 0
    with connection.cursor() as cursor:
        for chunk in batched(rows, ROWS_AT_ONCE, strict=False):
            cursor.execute(sql, [list(column) for column in zip(*chunk, strict=True)])
            written += cursor.rowcount
    return written


def _tell_planner(model: type[Model], written: int) -> None:
    """Renew the statistics of a table that has outgrown them, and of those that it refers to.

    Autovacuum cannot see these rows until they are committed. If it last found the tables empty,
    PostgreSQL joins them by scanning one inside another, which takes minutes for one class.
    """
    if written < ROWS_WORTH_PLANNING:
        return
    referred = (field.related_model for field in model._meta.fields if field.related_model)
    tables = [connection.ops.quote_name(each._meta.db_table) for each in (model, *referred)]
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", tables[:1])
        if written > cursor.fetchone()[0]:
            # Whoever holds the lock is renewing them, and waiting for it could deadlock.
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(tables)}")


def insert_from(
    model: type[Model], fields: Sequence[str], rows: QuerySet[Any], clause: str = ""
) -> None:
    """Insert the rows of a filtered `values_list`, which never leave the database."""
    sql, parameters = rows.order_by().query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {_target(model, fields)} {sql} {clause}", parameters)


def _target(model: type[Model], fields: Sequence[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(map(quote, fields))})"


def delete(rows: QuerySet[Any]) -> None:
    """Delete rows that nothing refers to any more, without loading them."""
    table = connection.ops.quote_name(rows.model._meta.db_table)
    sql, parameters = rows.order_by().values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE id IN ({sql})", parameters)


def now() -> str | None:
    """The time, as `insert` takes it."""
    return connection.ops.adapt_datetimefield_value(timezone.now())


@contextmanager
def snapshot() -> Iterator[None]:
    """Let several queries see the database at one moment, without holding up any writer."""
    connection.ensure_connection()
    sqlite = connection.vendor == "sqlite"
    if connection.in_atomic_block or (sqlite and connection.connection.in_transaction):
        yield
    elif sqlite:
        # An atomic block would begin IMMEDIATE, which takes the one write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
