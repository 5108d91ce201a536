"""Writing the audit log. It watches requests and not views, so no route can be left out."""

import re
from collections.abc import Callable
from typing import Any

from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse

from ..courses.api import Membership
from .models import Entry

WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "?\w+')
# These change nothing that anyone holds. A token is updated only with the time of its last use.
BOOKKEEPING = re.compile(
    r'(django_session|accounts_attempt|grading_claim|privacy_entry|UPDATE "rest_token)$'
)
GRADING = {"grading:save", "save"}
# Reading these through the API takes students' records away as surely as a download does.
RECORDS = re.compile(
    "/(students|answers|points|differences|deal|uploads|batches|papers|pages"
    "|zones|class|validation|next-questions)/"
)


def audit(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    def audited(request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            response = get_response(request)
        else:
            with connection.execute_wrapper(_Witness(request)):
                response = get_response(request)
        if _is_export(request, response):
            _record(request, Entry.Kind.EXPORT)
        return response

    return audited


def note_joining(instance: Membership, created: bool, raw: bool, **_: Any) -> None:
    """The address of a request that makes or joins a course does not say which course it is."""
    if created and not raw:
        Entry.objects.create(
            course_id=instance.course_id,
            user_id=instance.user_id,
            email=instance.user.email,
            kind=Entry.Kind.CHANGE,
            action=f"joined:{instance.role}",
        )


class _Witness:
    """Adds the entry to the transaction of a request's first write.

    So the two are kept or lost together, a refused form leaves no entry, and saving tags costs one
    more INSERT and no more commits.
    """

    def __init__(self, request: HttpRequest) -> None:
        self._request, self._committed = request, False

    def __call__(self, execute: Any, sql: Any, params: Any, many: bool, context: Any) -> Any:
        write = WRITE.match(str(sql))
        due = write and not BOOKKEEPING.search(write[0]) and not self._recorded()
        if due and self._request.resolver_match and self._request.user.is_authenticated:
            grading = _action(self._request) in GRADING
            _record(self._request, Entry.Kind.GRADING if grading else Entry.Kind.CHANGE)
            transaction.on_commit(self._commit)
        return execute(sql, params, many, context)

    def _commit(self) -> None:
        self._committed = True

    def _recorded(self) -> bool:
        # A rollback, as after a preview's rehearsal, drops the callback along with the entry.
        return self._committed or any(call[1] == self._commit for call in connection.run_on_commit)


def _is_export(request: HttpRequest, response: HttpResponse) -> bool:
    if response.status_code != 200 or request.method == "HEAD" or not request.resolver_match:
        return False
    if response.get("Content-Disposition", "").startswith("attachment"):
        return True
    if not (_operation(request) and RECORDS.search(request.path)):
        return False
    return request.method == "GET" or _action(request) == "deal"


def _operation(request: Any) -> Any:
    view = getattr(request.resolver_match.func, "cls", None)
    return getattr(view, "operations", {}).get(request.method)


def _action(request: Any) -> str:
    operation = _operation(request)
    return operation.act.__name__ if operation else request.resolver_match.view_name


def _record(request: Any, kind: Entry.Kind) -> None:
    match = request.resolver_match
    # Any other part of an address may be a secret, or the name of a file.
    ids = {name: value for name, value in match.kwargs.items() if isinstance(value, int)}
    address = re.sub(r"<(?:\w+:)?(\w+)>", lambda part: str(ids.get(part[1], "…")), match.route)
    Entry.objects.create(
        course_id=ids.get("course_id"),
        user_id=request.user.pk,
        email=getattr(request.user, "email", ""),
        kind=kind,
        action=_action(request),
        address=f"/{address}",
        by_api=bool(_operation(request)),
    )
