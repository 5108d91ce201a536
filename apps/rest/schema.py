"""What the OpenAPI schema says of each operation."""

from functools import cache
from inspect import getdoc
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema, inline_serializer
from rest_framework import serializers as s

from .admission import BearerToken
from .failures import Failure
from .operations import Operation, Pages
from .shapes import Asked

REFUSALS = {
    400: "The input cannot be used.",
    401: "The token is missing, unknown, expired or revoked.",
    403: "Your role does not allow this.",
    404: "There is no such thing, or it is not yours to see.",
    429: "Too many calls. Wait for the seconds in `Retry-After`.",
    503: "The database is busy or restarting.",
}


class Paging(Asked):
    page = s.IntegerField(min_value=1, default=1)
    page_size = s.IntegerField(min_value=1, max_value=Pages.max_page_size, default=Pages.page_size)


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Make one under Account."}


def described(operation: Operation) -> Any:
    """A decorator. The first paragraph of the operation's docstring is its summary."""
    name = operation.act.__name__
    summary, _, description = (getdoc(operation.act) or "").partition("\n\n")
    if "course_id" in operation.path:
        description += f"\n\nFor the course's {' and '.join(f'{r}s' for r in operation.roles)}."
    refusals = dict(REFUSALS)
    if operation.conflicts:
        refusals[409] = "It has changed since you read it."
    if operation.body or operation.form:
        refusals[415] = "The body is not of the media type that this takes."
    responses: dict[Any, Any] = _success(operation)
    responses |= {status: OpenApiResponse(Failure, why) for status, why in sorted(refusals.items())}
    return extend_schema(
        operation_id=name,
        summary=summary.removesuffix("."),
        description=description.strip() or "For anyone with a token.",
        tags=[operation.family],
        parameters=[shape for shape in (operation.query, operation.lists and Paging) if shape],
        request=operation.body or operation.form,
        responses=responses,
    )


def schema_of(patterns: list[Any]) -> dict[str, Any]:
    schema = SchemaGenerator(patterns=patterns).get_schema(public=True)
    for name, shape in schema["components"]["schemas"].items():
        if name.endswith("Request"):
            shape["additionalProperties"] = False  # As `Asked` has it.
    return schema


def _success(operation: Operation) -> dict[Any, Any]:
    if operation.file:
        return {(200, "*/*"): OpenApiResponse(OpenApiTypes.BINARY, "The file.")}
    listed: Any = operation.lists
    shape = _page_of(listed) if listed else operation.gives
    return {operation.success: OpenApiResponse(shape, "Done.")}


@cache
def _page_of(shape: Any) -> Any:
    fields = {
        "count": s.IntegerField(help_text="On all the pages together."),
        "next": s.URLField(allow_null=True),
        "previous": s.URLField(allow_null=True),
        "results": shape(many=True),
    }
    return inline_serializer(f"{shape.__name__}Page", fields)
