"""Personal tokens: shown once, stored hashed."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from ..courses.api import User
from .models import Token

PREFIX = "kz_"  # It lets a secret scanner, or a person, tell what has leaked.
USE_NOTED_EVERY = timedelta(minutes=1)  # On SQLite a write would make each read wait its turn.


def create_token(user: User, name: str, days: int | None = None) -> str:
    """The secret of a new token, which cannot be looked up again."""
    secret = PREFIX + secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(days=days) if days else None
    user.tokens.create(name=name, secret_hash=_hash(secret), expires_at=expires_at)
    return secret


def revoke_token(token: Token) -> None:
    token.delete()


def use_token(secret: str) -> Token | None:
    """The token with this secret, if it still opens an account."""
    tokens = Token.objects.filter(secret_hash=_hash(secret))
    token, now = tokens.select_related("user").first(), timezone.now()
    if token is None or token.expired or not token.user.is_active:
        return None
    if token.last_used_at is None or token.last_used_at < now - USE_NOTED_EVERY:
        tokens.update(last_used_at=now)
    return token


def _hash(secret: str) -> str:
    """A secret is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()
