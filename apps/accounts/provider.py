"""The exchange with the OpenID Connect provider: the code flow, with PKCE, state and nonce."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import Http404, HttpRequest
from django.urls import reverse
from joserfc.errors import JoseError
from requests import RequestException

from knowzones.errors import InputError

log = logging.getLogger(__name__)


class Claims(NamedTuple):
    issuer: str
    subject: str
    email: str
    name: str


def authorization_url(request: HttpRequest) -> str:
    path = reverse("accounts:returned")
    back = settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
    with _client() as client:
        return client.authorize_redirect(request, back).url


def claims_of(request: HttpRequest) -> Claims:
    """Who the provider says has come back with this request."""
    with _client() as client:
        issuer = client.load_server_metadata()["issuer"]
        required = {
            "iss": {"essential": True, "value": issuer},
            "aud": {"essential": True, "value": client.client_id},
        }
        token = client.authorize_access_token(request, claims_options=required)
        claims = token["userinfo"]  # The ID token's, which have been checked.
        if "email" not in claims:  # A provider may keep the profile for this second call.
            profile = client.userinfo(token=token)
            claims = {**profile, **claims} if profile["sub"] == claims["sub"] else claims
        return Claims(issuer, claims["sub"], claims.get("email") or "", claims.get("name") or "")


@contextmanager
def _client() -> Iterator[Any]:
    if not (provider := settings.IDENTITY_PROVIDER):
        raise Http404
    try:
        yield OAuth().register(
            "university",
            client_id=provider["client_id"],
            client_secret=provider["client_secret"],
            server_metadata_url=f"{provider['issuer']}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid email profile",
                "code_challenge_method": "S256",
                "default_timeout": 10,
            },
        )
    except (AuthlibBaseError, JoseError, RequestException, KeyError, ValueError) as error:
        log.warning("A sign-in through OpenID Connect failed: %s", error)
        raise InputError(f"Signing in with {provider['name']} did not work. Try again.") from error
