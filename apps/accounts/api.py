"""What the accounts app offers."""

from .identities import disconnect

__all__ = ["disconnect"]
