"""A course's graph as a file."""

from django.http import FileResponse
from django.utils.text import slugify

from knowzones.formats.graphs.native import write_graph

from ..courses.api import Course, download, download_table
from .picture import Scope, picture_of
from .transfer import graph_of, links_table

FILE_FORMATS = ("json", "svg", "csv", "xlsx")


def download_graph(course: Course, suffix: str, scope: Scope) -> FileResponse:
    """`scope` is what an SVG draws. A table holds the links alone."""

    def stem(what: str) -> str:
        return slugify(f"{course.name} {what}", allow_unicode=True)

    if suffix == "json":
        return download(write_graph(graph_of(course)), f"{stem('graph')}.json")
    if suffix == "svg":
        return download(picture_of(course, scope).standalone_svg().encode(), f"{stem('graph')}.svg")
    return download_table(links_table(course), stem("links"), suffix)
