"""What the backups package offers."""

from .restoring import restore
from .saving import back_up
from .upgrading import upgrade

__all__ = ["back_up", "restore", "upgrade"]
