"""Every refusal has one shape: the file, the place and the cause."""

import logging
from typing import Any

from django.core.exceptions import ObjectDoesNotExist, SuspiciousOperation
from django.db import OperationalError
from django.http import Http404
from rest_framework import exceptions, views
from rest_framework import serializers as s
from rest_framework.response import Response

from knowzones.errors import InputError

from ..comparisons import api as comparisons
from ..grading import api as grading
from ..graphs import api as graphs
from ..jobs.api import TooManyJobs
from ..responses.api import PreviewOutdated
from .shapes import Text

NOT_FOUND = "There is no such thing, or it is not yours to see."
STATUSES: dict[type[InputError], int] = {
    grading.NotYours: 403,
    grading.AnswerGone: 404,
    grading.AnswerChanged: 409,
    graphs.Outdated: 409,
    comparisons.Outdated: 409,
    PreviewOutdated: 409,
    TooManyJobs: 429,
}


class Failure(s.Serializer):
    file = Text(help_text="The file at fault, if one is.")
    place = Text(help_text="Where in that file, or else which field of the request.")
    cause = s.CharField()
    revisions = s.DictField(
        child=s.IntegerField(),
        required=False,
        help_text="When a save clashes: the present revision of each such answer, by its id.",
    )
    drop = s.DictField(
        child=s.CharField(),
        required=False,
        help_text="When links would form a cycle: each of them, under the value that drops it.",
    )


def failure(cause: str, *, file: str = "", place: str = "") -> dict[str, Any]:
    return {"file": file, "place": place, "cause": cause}


def respond_to(error: Exception, context: dict[str, Any]) -> Response | None:
    """None leaves it a server error."""
    match error:
        case InputError():
            return Response(_of_input(error), STATUSES.get(type(error), 400))
        case exceptions.ValidationError():
            return Response(_first_fault(error.detail), 400)
        case SuspiciousOperation():  # Django's limits on the size and number of fields.
            return Response(failure("The request has too many fields, or one too large."), 400)
        case Http404() | ObjectDoesNotExist():  # The second, if it was deleted just now.
            return Response(failure(NOT_FOUND), 404)
        case OperationalError():
            logging.getLogger(__name__).error("The database failed a call", exc_info=error)
            cause = "The database is busy or restarting. Try again."
            return Response(failure(cause), 503, headers={"Retry-After": "5"})
    if response := views.exception_handler(error, context):
        response.data = failure(str(response.data["detail"]))
    return response


def _of_input(error: InputError) -> dict[str, Any]:
    body = failure(error.cause, file=error.file, place=error.place)
    if isinstance(error, grading.AnswerChanged):
        body["revisions"] = error.revisions
    if isinstance(error, graphs.CycleError):
        body["drop"] = graphs.cycle_choices(error.cycle)
    return body


def _first_fault(detail: Any, path: tuple[str, ...] = ()) -> dict[str, Any]:
    if isinstance(detail, str):
        return failure(str(detail), place=".".join(path))
    faults = detail.items() if isinstance(detail, dict) else enumerate(detail)
    name, fault = next((name, fault) for name, fault in faults if fault)
    unnamed = name == "non_field_errors" or isinstance(fault, str)
    return _first_fault(fault, path if unnamed else (*path, str(name)))
