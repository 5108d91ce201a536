"""Who is calling, and whether they call too often."""

from time import time
from typing import Any

from django.conf import settings
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from ..courses.api import User
from .models import Token
from .tokens import use_token


class BearerToken(BaseAuthentication):
    """Cookies are not accepted, so no other site can make a browser call the API."""

    def authenticate(self, request: Request) -> tuple[User, Token]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed(
                "Send a token in the header “Authorization: Bearer TOKEN”. Make one under Account."
            )
        if not (token := use_token(secret.strip())):
            raise AuthenticationFailed("This token is unknown, expired or revoked.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class Rates(BaseThrottle):
    """Counted by user, so that making more tokens buys nothing."""

    def allow_request(self, request: Request, view: Any) -> bool:
        operation = view.operations.get("GET" if request.method == "HEAD" else request.method)
        scopes = ["requests", "work"] if operation and operation.work else ["requests"]
        minute, self.second = divmod(int(time()), 60)
        return all(
            count_call(f"{scope}-{request.user.pk}", minute) <= settings.API_CALLS_A_MINUTE[scope]
            for scope in scopes
        )

    def wait(self) -> float:
        return 60 - self.second


def count_call(name: str, minute: int) -> int:
    """Add one to a count that every web process shares, and return it.

    The count is the length of a file, to which the system appends for one caller at a time. In
    SQLite, a count would make each read wait for whoever is writing.
    """
    (folder := settings.DATA_DIR / "api-calls").mkdir(mode=0o700, exist_ok=True)
    with (folder / f"{minute}-{name}").open("ab", buffering=0) as tally:
        tally.write(b".")
        count = tally.tell()
    if count == 1:
        for path in folder.glob("[0-9]*-*"):
            if int(path.name.partition("-")[0]) < minute - 1:
                path.unlink(missing_ok=True)
    return count
