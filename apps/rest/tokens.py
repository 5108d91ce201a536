"""Personal tokens: shown once, stored hashed."""

from datetime import timedelta

from django.utils import timezone

from ..courses.api import User, new_token, token_hash
from .models import Token

PREFIX = "kz_"  # It lets a secret scanner, or a person, tell what has leaked.
USE_NOTED_EVERY = timedelta(minutes=1)  # On SQLite a write would make each read wait its turn.


def create_token(user: User, name: str, days: int | None = None) -> str:
    """The secret of a new token, which cannot be looked up again."""
    secret = PREFIX + new_token()
    expires_at = timezone.now() + timedelta(days=days) if days else None
    user.tokens.create(name=name, secret_hash=token_hash(secret), expires_at=expires_at)
    return secret


def revoke_token(token: Token) -> None:
    token.delete()


def revoke_tokens_of(user: User) -> None:
    user.tokens.all().delete()


def use_token(secret: str) -> Token | None:
    """The token with this secret, if it still opens an account."""
    tokens = Token.objects.filter(secret_hash=token_hash(secret))
    token, now = tokens.select_related("user").first(), timezone.now()
    if token is None or token.expired or not token.user.is_active:
        return None
    if token.last_used_at is None or token.last_used_at < now - USE_NOTED_EVERY:
        tokens.update(last_used_at=now)
    return token
