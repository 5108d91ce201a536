"""Tables of results, whose columns are those of the file that holds them."""

import json
from typing import Any

import pandas as pd
from django.http import Http404
from rest_framework import serializers as s

from .operations import Call


class TableRow(s.Serializer):
    cells = s.DictField(help_text="By the columns of the CSV file.")


def page_of_table(call: Call, table: pd.DataFrame | None) -> list[Any]:
    if table is None:
        raise Http404
    rows = table.iloc[call.page(range(len(table)))]
    # By way of pandas' JSON, in which a missing or infinite number is null.
    records = rows.to_json(orient="records", double_precision=15)
    return [{"cells": row} for row in json.loads(records)]
