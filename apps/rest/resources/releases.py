from typing import Any

from rest_framework import serializers as s

from ...comparisons import api
from ...courses.api import Role, download
from ..operations import Call, Routes
from ..shapes import Row
from .courses import COURSE
from .data_sets import DataSet

routes = Routes("Releases", "A course's answers under pseudonyms, for its researchers.")
RELEASE = COURSE + "release/"
RESEARCHING = (Role.INSTRUCTOR, Role.RESEARCHER)


class Release(Row):
    counts = s.DictField(child=s.IntegerField())

    class Meta:
        model = api.Release
        fields = ["course", "counts", "released_at"]


@routes.get("releases/", lists=Release)
def list_releases(call: Call) -> Any:
    """List the releases that you may use."""
    return call.page(api.releases_for(call.user).order_by("-released_at"))


@routes.get(RELEASE, roles=RESEARCHING, gives=Release)
def read_release(call: Call) -> Any:
    """Read what a course has released."""
    return api.releases_for(call.user).get(course=call.course)


@routes.put(RELEASE, gives=Release, work=True)
def release_answers(call: Call) -> Any:
    """Release the answers as they stand now."""
    return api.release_answers(call.course, call.user)


@routes.delete(RELEASE)
def revoke_release(call: Call) -> None:
    """Revoke the release, and delete every copy of it here."""
    api.revoke_release(call.course)


@routes.get(RELEASE + "file", file=True)
def export_release(call: Call) -> Any:
    """Download exactly what researchers get."""
    return download(bytes(read_release(call).data), "released.csv")


@routes.post(RELEASE + "copy/", roles=RESEARCHING, gives=DataSet, status=201, work=True)
def take_release(call: Call) -> Any:
    """Make the release a data set of your own."""
    return api.take_release(call.user, read_release(call))
