"""PostgreSQL must learn of a bulk write before the same transaction reads it."""

import json

import pytest
from django.db import connection, transaction

from knowzones.apps.courses.models import Student
from knowzones.apps.demo.building import create_demo
from knowzones.apps.responses.models import Answer, Judgement, Tag

TABLES = (Student, Answer, Judgement, Tag)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite keeps no statistics here")
def test_tables_last_seen_empty_are_not_planned_as_empty(instructor):
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL statement_timeout = '30s'")  # The faulty plan takes minutes.
        with transaction.atomic():
            create_demo(instructor)
            transaction.set_rollback(True)
        for table in TABLES:  # As autovacuum would: it finds pages, and no row on them.
            cursor.execute(f"ANALYZE {table._meta.db_table}")

    create_demo(instructor)

    for table in TABLES:
        [plan] = json.loads(table.objects.order_by().explain(format="json"))
        assert plan["Plan"]["Plan Rows"] > table.objects.count() / 10
