"""The operations of each path, as one view of Django REST framework."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.urls import URLPattern, path, register_converter
from django.urls.converters import IntConverter
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from .admission import BearerToken, Rates
from .failures import respond_to
from .operations import Operation, Routes
from .parsing import StorableJSON
from .schema import described


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"  # What fits a database's integer.


register_converter(IdConverter, "id")


class AlwaysJSON(DefaultContentNegotiation):
    """A caller who accepts only CSV is still given their file, or told why not."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    operations: dict[str, Operation]  # By method.

    authentication_classes = [BearerToken]
    throttle_classes = [Rates]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = AlwaysJSON
    metadata_class = None

    def get_exception_handler(self) -> Any:
        return respond_to


def patterns_for(families: Iterable[Routes]) -> list[URLPattern]:
    by_path: dict[str, dict[str, Operation]] = defaultdict(dict)
    for family in families:
        for operation in family.operations:
            by_path[operation.path][operation.method] = operation
    return [_pattern(f"api/v1/{route}", operations) for route, operations in by_path.items()]


def _pattern(route: str, operations: dict[str, Operation]) -> URLPattern:
    takes_files = any(operation.form for operation in operations.values())
    members = {method.lower(): _handler(operation) for method, operation in operations.items()}
    members |= {
        "operations": operations,
        "parser_classes": [MultiPartParser if takes_files else StorableJSON],
    }
    view: Any = type("Endpoint", (Endpoint,), members)
    return path(route, view.as_view(), name=next(iter(operations.values())).act.__name__)


def _handler(operation: Operation) -> Any:
    def handle(view: Endpoint, request: Request, **named: Any) -> Any:
        return operation.perform(request, **named)

    return described(operation)(handle)
