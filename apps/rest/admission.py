"""Who is calling, and whether they call too often."""

import threading
from typing import Any

from django.conf import settings
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import UserRateThrottle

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


class Requests(UserRateThrottle):
    """Counted by user, so that making more tokens buys nothing."""

    scope = "requests"
    _counting = threading.Lock()

    def allow_request(self, request: Request, view: Any) -> bool:
        # The count is read and then stored, so calls sent together would count as one.
        with self._counting:
            return super().allow_request(request, view)

    def get_rate(self) -> str:
        return f"{settings.API_CALLS_A_MINUTE[self.scope]}/minute"


class Work(Requests):
    """For the operations that take files in or start a job."""

    scope = "work"

    def allow_request(self, request: Request, view: Any) -> bool:
        operation = view.operations.get(request.method)
        return not (operation and operation.work) or super().allow_request(request, view)
