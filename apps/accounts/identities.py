"""Which account a person from the provider gets.

An email address never leads to one. The provider may not have verified its own, and nobody has
verified ours: whoever typed a colleague's address here would share the account with them.
"""

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction

from knowzones.errors import InputError

from ..courses.api import Invitation, User, sign_up
from .models import Identity
from .provider import Claims

CONNECT_FIRST = "sign in with its password, then connect the two under Your account."


def user_known_as(claims: Claims) -> User | None:
    known = Identity.objects.filter(issuer=claims.issuer, subject=claims.subject).first()
    if known and not known.user.is_active:
        raise InputError("This account has been closed.")
    return known.user if known else None


def connect(user: User, claims: Claims) -> None:
    """Let the signed-in user come in by this identity, in place of any earlier one."""
    identity = {"issuer": claims.issuer, "subject": claims.subject}
    try:
        Identity.objects.update_or_create(user=user, defaults=identity)
    except IntegrityError:
        raise InputError("That sign-in belongs to another account here.") from None


def disconnect(user: User) -> None:
    Identity.objects.filter(user=user).delete()


@transaction.atomic
def admit(claims: Claims, invitation: Invitation | None) -> User:
    """A new account, with no password."""
    if invitation is None:
        raise InputError(
            "You need an invitation link from a course’s instructor. "
            f"If you have an account, {CONNECT_FIRST}"
        )
    try:
        validate_email(claims.email)
    except ValidationError:
        raise InputError("Your sign-in gave no email address, and an account needs one.") from None
    if User.objects.filter(email=claims.email.lower()).exists():
        raise InputError(f"An account has this email address. If it is yours, {CONNECT_FIRST}")
    name = (claims.name or claims.email)[:200]
    user = sign_up(invitation, email=claims.email, name=name, password=None)
    connect(user, claims)
    return user
