"""Reading the environment variables that have a form. A faulty one stops the start, by name."""

import math
import os
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import dj_database_url

from knowzones.errors import InputError

LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
SMTP_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


class Site(NamedTuple):
    origin: str = ""
    host: str = ""


def site() -> Site:
    url = _url("KNOWZONES_URL", "https://knowzones.example.edu", "https", "http")
    if url is None:
        return Site()
    if url.path.strip("/") or url.query or url.username:
        raise InputError("KNOWZONES_URL must be a host of its own, with no path.")
    host = _host(url)
    # Browsers leave the usual port out of the origin that they send.
    usual = url.port in (None, {"https": 443, "http": 80}[url.scheme])
    return Site(f"{url.scheme}://{host}" + ("" if usual else f":{url.port}"), host)


def smtp() -> dict[str, Any]:
    """The options of Django's SMTP backend, or none if no mail is to be sent."""
    url = _url("KNOWZONES_SMTP_URL", "smtp://user:password@mail.example.edu:587", *SMTP_PORTS)
    if url is None:
        return {}
    if not site().origin:
        raise InputError("KNOWZONES_SMTP_URL needs KNOWZONES_URL, for the links in its emails.")
    return {
        "host": url.hostname,
        "port": url.port or SMTP_PORTS[url.scheme],
        "username": unquote(url.username or ""),
        "password": unquote(url.password or ""),
        "use_tls": url.scheme == "smtp",
        "use_ssl": url.scheme == "smtps",
    }


def identity_provider() -> dict[str, str] | None:
    url = _url("KNOWZONES_OIDC_ISSUER", "https://login.example.edu", "https", "http")
    if url is None:
        return None
    if url.scheme == "http" and _host(url) not in LOOPBACK_HOSTS:
        raise InputError("KNOWZONES_OIDC_ISSUER must start with https://.")
    provider = {"issuer": url.geturl().rstrip("/")}
    for part in ("client_id", "client_secret"):
        provider[part] = os.environ.get(name := f"KNOWZONES_OIDC_{part.upper()}", "")
        if not provider[part]:
            raise InputError(f"KNOWZONES_OIDC_ISSUER needs {name}.")
    return provider | {"name": os.environ.get("KNOWZONES_OIDC_NAME") or "your university"}


def database() -> dict[str, Any] | None:
    if not (given := os.environ.get("DATABASE_URL", "").strip()):
        return None
    with suppress(ValueError):
        found = dj_database_url.parse(given, conn_max_age=600, conn_health_checks=True)
        if found["ENGINE"].endswith(".postgresql") and found["NAME"]:
            return {**found, "OPTIONS": {"connect_timeout": 10, **found.get("OPTIONS", {})}}
    raise InputError("DATABASE_URL must look like postgres://user:password@host:5432/knowzones")


def positive[Number: (int, float)](name: str, default: Number) -> Number:
    """A whole number, if the default is one."""
    with suppress(ValueError):
        number = type(default)(os.environ.get(name, "").strip() or default)
        if 0 < number < math.inf:
            return number
    kind = "whole number" if isinstance(default, int) else "number"
    raise InputError(f"{name} must be a {kind} above 0, such as {default:g}.")


def time_zone() -> str:
    try:
        return ZoneInfo(os.environ.get("KNOWZONES_TIME_ZONE") or "UTC").key
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise InputError("KNOWZONES_TIME_ZONE must be a name such as Europe/Paris.") from None


def _url(name: str, example: str, *schemes: str) -> SplitResult | None:
    if not (given := os.environ.get(name, "").strip()):
        return None
    try:
        url = urlsplit(given)
        if url.scheme in schemes and url.hostname and url.port != 0:
            return url
    except ValueError:
        pass
    raise InputError(f"{name} must look like {example}")  # The value may hold a password.


def _host(url: SplitResult) -> str:
    host = url.hostname or ""
    return f"[{host}]" if ":" in host else host
