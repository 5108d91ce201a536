"""Log lines that say what broke and where, and nothing about whom.

Names and marks reach a log in an error's message, and secret links in a request's path. No filter
could recognise them all, so neither is ever written.
"""

import copy
import logging
import traceback
from collections.abc import Iterator, Mapping
from typing import Any

from django.http import HttpRequest

WITHHELD = "…"


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        record.exc_text = None  # Another handler may have left its own here.
        ours = record.name.startswith("knowzones.")
        if isinstance(request := getattr(record, "request", None), HttpRequest):
            match = request.resolver_match
            route = f"/{match.route}" if match else "before routing"
            record.msg = f"{getattr(record, 'status_code', '')} {request.method} {route}"
            record.args = ()
        elif isinstance(record.msg, BaseException):
            record.msg = _kind(record.msg)
        elif isinstance(record.args, Mapping):
            record.args = {name: _shown(value, ours) for name, value in record.args.items()}
        else:
            record.args = tuple(_shown(value, ours) for value in record.args or ())
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        lines = []
        for error in reversed(list(_chain(ei[1]))):
            frames = traceback.format_tb(error.__traceback__)
            lines.append(f"Traceback (most recent call last):\n{''.join(frames)}{_kind(error)}")
        return "\nwhich led to\n".join(lines)


def _shown(value: object, ours: bool) -> object:
    """Our own calls pass only ids and kinds. A library's text may be anything."""
    if isinstance(value, BaseException):
        return " from ".join(map(_kind, _chain(value)))
    return value if ours or isinstance(value, int | float) else WITHHELD


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _kind(error: BaseException) -> str:
    """Its type, and the codes that the system or the database gave it."""
    codes = [getattr(error, name, None) for name in ("errno", "pgcode", "sqlite_errorname")]
    codes.append(getattr(getattr(error, "diag", None), "constraint_name", None))
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    return " ".join([name, *(f"[{code}]" for code in codes if code)])
