"""Tables of results, whose columns are those of the file that holds them."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd
from django.http import Http404
from rest_framework import serializers as s

from .operations import Call


class TableRow(s.Serializer):
    cells = s.DictField(help_text="By the columns of the CSV file.")


def page_of_table(call: Call, tables: Mapping[str, pd.DataFrame], name: str) -> list[Any]:
    if name not in tables:
        raise Http404
    rows = tables[name].iloc[call.page(range(len(tables[name])))]
    # By way of pandas' JSON, in which a missing or infinite number is null.
    records = rows.to_json(orient="records", double_precision=15)
    return [{"cells": row} for row in json.loads(records)]
