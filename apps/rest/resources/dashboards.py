from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from ...courses.api import Student, download_table
from ...dashboards import api
from ...inference.api import status_of
from ..operations import Call, Routes
from ..shapes import Asked, Row
from ..tables import TableRow, page_of_table
from .courses import COURSE
from .students import STUDENT
from .zones import TableFormat

routes = Routes(
    "Dashboards",
    f"The class's tables ({', '.join(api.CLASS_TABLES)}), and links to students' reports.",
    {
        "student": lambda call: call.course.students.all(),
        "share": lambda call: api.share_links_of(call.course),
    },
)
TABLE = COURSE + "class/<slug:name>/"


class Share(Row):
    class Meta:
        model = api.ShareLink
        fields = ["id", "student", "created_at", "expires_at"]


class ReportLink(s.Serializer):
    link = s.CharField(help_text="It needs no account, and cannot be looked up again.")


class Lifetime(Asked):
    days = s.IntegerField(min_value=1)


@routes.get(TABLE, lists=TableRow)
def list_class_table(call: Call, name: str) -> Any:
    """List the rows of a table, such as `reteach`."""
    return page_of_table(call, {name: _table(call, name)}, name)


@routes.get(TABLE + "file", query=TableFormat, file=True)
def export_class_table(call: Call, name: str) -> Any:
    """Download a table."""
    return download_table(_table(call, name), name, call.query["format"])


@routes.get(COURSE + "shares/", lists=Share)
def list_shares(call: Call) -> Any:
    """List the links to students' reports that still work."""
    return call.page(api.share_links_of(call.course))


@routes.post(STUDENT + "shares/", body=Lifetime, gives=ReportLink, status=201)
def share_report(call: Call, student: Student) -> Any:
    """Make a link to a student's report."""
    [path] = api.share_reports([student], days=call.body["days"], by=call.user)
    return {"link": call.request.build_absolute_uri(path)}


@routes.delete(COURSE + "shares/<id:share_id>/")
def revoke_share(call: Call, share: api.ShareLink) -> None:
    """Revoke a link to a report."""
    api.revoke_share_links(call.course, link_id=share.pk)


def _table(call: Call, name: str) -> Any:
    room = api.classroom_of(call.course, status_of(call.course).result)
    if room is None or name not in api.CLASS_TABLES:
        raise Http404
    return api.CLASS_TABLES[name](room)
