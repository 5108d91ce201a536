from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from knowzones.errors import InputError

from ...comparisons import api
from ...courses.api import download
from ..operations import Call, Routes
from ..shapes import Asked, Id, Number, OneFile, Row, Text, Texts

routes = Routes(
    "Data sets",
    "Your own practice logs, and how each is read.",
    {"data_set": lambda call: api.data_sets_of(call.user)},
)
DATA_SET = "data-sets/<id:data_set_id>/"
TABLE = DATA_SET + "attributes/<id:table>/"


class LogColumn(s.Serializer):
    name = Text()
    groups = s.IntegerField()
    examples = Texts()
    binnable = s.BooleanField()


class LogPreview(s.Serializer):
    header = Texts()
    sheets = Texts()
    skill_models = Texts()
    roles = s.DictField(child=Text(), required=False, help_text="The header that has each role.")
    error = Text(required=False, help_text="What to correct, if the log is not ready.")
    counts = s.DictField(child=s.IntegerField(), required=False)
    notices = Texts(required=False)
    columns = LogColumn(many=True, required=False, help_text="What it can be split by.")


class DataSet(Row):
    ready = s.BooleanField()
    preview = LogPreview()

    class Meta:
        model = api.DataSet
        fields = ["id", "name", "simulated", "ready", "created_at", "options", "preview"]


class AttributeTable(Row):
    class Meta:
        model = api.AttributeTable
        fields = ["id", "name"]


class LogOptions(Asked):
    columns = s.DictField(child=Text(), required=False, help_text="Headers by role; empty: none.")
    skill_model = Text(required=False, help_text="Of a DataShop export.")
    dates = s.ChoiceField(["", "day", "month"], required=False, help_text="What comes first.")
    sheet = Text(required=False)


class Bins(Asked):
    """With neither `count` nor `cuts`, the column is no longer binned."""

    column = s.CharField(trim_whitespace=False)
    count = Id(required=False, help_text="Of bins with about equally many rows.")
    cuts = s.ListField(child=Number(), required=False, help_text="The values to cut at.")


@routes.get("data-sets/", lists=DataSet)
def list_data_sets(call: Call) -> Any:
    """List your data sets, newest first."""
    return call.page(api.data_sets_of(call.user))


@routes.post("data-sets/", form=OneFile, gives=DataSet, status=201, work=True)
def upload_log(call: Call) -> Any:
    """Upload a practice log."""
    return api.add_data_set(call.user, call.body["file"])


@routes.post("data-sets/example/", gives=DataSet, status=201, work=True)
def add_example_log(call: Call) -> Any:
    """Add a small simulated log."""
    return api.add_example_log(call.user)


@routes.get(DATA_SET, gives=DataSet)
def read_data_set(call: Call, data_set: api.DataSet) -> Any:
    """Read a data set."""
    return data_set


@routes.patch(DATA_SET, body=LogOptions, gives=DataSet, work=True)
def change_data_set(call: Call, data_set: api.DataSet) -> Any:
    """Correct how a log is read. Searches and fits that exist keep what they had."""
    columns = data_set.options.get("columns", {}) | call.body.pop("columns", {})
    api.revise_data_set(data_set, columns=columns, **call.body)
    return data_set


@routes.delete(DATA_SET)
def delete_data_set(call: Call, data_set: api.DataSet) -> None:
    """Delete a log, with every search and fit of it."""
    api.delete_data_set(data_set)


@routes.get(DATA_SET + "file", file=True)
def export_log(call: Call, data_set: api.DataSet) -> Any:
    """Download the log as it was uploaded."""
    return download(bytes(data_set.data), data_set.name)


@routes.post(DATA_SET + "bins/", body=Bins, gives=DataSet, work=True)
def bin_column(call: Call, data_set: api.DataSet) -> Any:
    """Cut a numeric column into bins, to split by."""
    if "count" in call.body and "cuts" in call.body:
        raise InputError("Give a count or cuts, not both.")
    bins = call.body.get("count") or call.body.get("cuts") or None
    api.bin_column(data_set, call.body["column"], bins)
    return data_set


@routes.get(DATA_SET + "attributes/", lists=AttributeTable)
def list_attributes(call: Call, data_set: api.DataSet) -> Any:
    """List the tables that are joined to a log."""
    return call.page(data_set.attribute_tables.filter(joined=True))


@routes.post(DATA_SET + "attributes/", form=OneFile, gives=AttributeTable, status=201, work=True)
def join_attributes(call: Call, data_set: api.DataSet) -> Any:
    """Join a table of attributes, such as each student's school."""
    return api.join_attributes(data_set, call.body["file"])


@routes.delete(TABLE)
def remove_attributes(call: Call, data_set: api.DataSet, table: int) -> None:
    """Stop joining a table."""
    api.remove_attributes(get_object_or_404(data_set.attribute_tables, pk=table))


@routes.get(TABLE + "file", file=True)
def export_attributes(call: Call, data_set: api.DataSet, table: int) -> Any:
    """Download a table as it was uploaded."""
    found = get_object_or_404(data_set.attribute_tables, pk=table)
    return download(bytes(found.data), found.name)
