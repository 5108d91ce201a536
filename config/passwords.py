"""Whoever had the old password could have made a token or an invitation, or added a sign-in."""

from knowzones.apps.accounts.api import disconnect
from knowzones.apps.courses.api import Invitation, User
from knowzones.apps.rest.api import revoke_tokens_of


class EndOtherWaysIn:
    """A validator, because Django tells those of every new password, wherever it was set."""

    def validate(self, password: str, user: User | None = None) -> None:
        """It objects to none."""

    def get_help_text(self) -> str:
        return ""

    def password_changed(self, password: str, user: User) -> None:
        revoke_tokens_of(user)
        disconnect(user)
        Invitation.objects.filter(created_by=user).delete()
