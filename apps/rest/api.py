"""What the rest app offers."""

from .models import Token
from .tokens import create_token, revoke_token, revoke_tokens_of

__all__ = ["Token", "create_token", "revoke_token", "revoke_tokens_of"]
