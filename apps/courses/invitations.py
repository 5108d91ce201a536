"""Single-use links: the only way to an account, and to a place in someone else's course."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from knowzones.errors import InputError

from .changes import lock
from .models import Course, Invitation, Role, User
from .tokens import new_token, token_hash

LIFETIME = timedelta(days=7)


def invite(course: Course, role: Role, *, by: User, note: str = "") -> str:
    """The path of a new link into the course. It cannot be looked up again."""
    return _issue(course=course, role=role, created_by=by, note=note)


@transaction.atomic
def first_account_link() -> str | None:
    """The path of the link that creates the first account, or None once there is an account.

    Each call replaces the last link.
    """
    Invitation.objects.filter(course=None).delete()
    return None if User.objects.exists() else _issue(role=Role.INSTRUCTOR)


def pending_invitations(course: Course) -> QuerySet[Invitation]:
    return _unexpired().filter(course=course).select_related("created_by").order_by("-expires_at")


def revoke_invitation(course: Course, invitation_id: int) -> None:
    course.invitations.filter(pk=invitation_id).delete()


def find_invitation(token: str) -> Invitation | None:
    invitation = _unexpired().filter(token_hash=token_hash(token)).first()
    if invitation and not invitation.course and User.objects.exists():
        return None
    return invitation


def adds_nothing(invitation: Invitation, user: User) -> bool:
    """Whether the user is a member already. A link changes a member's role only to instructor."""
    held = user.memberships.filter(course=invitation.course).first()
    return held is not None and (held.role == Role.INSTRUCTOR or invitation.role != Role.INSTRUCTOR)


@transaction.atomic
def accept_invitation(invitation: Invitation, user: User) -> None:
    """Give the user the link's role. A link that adds nothing stays good for someone else."""
    if invitation.course:
        lock(invitation.course)
    if adds_nothing(invitation, user):
        return
    # Of two people using one link at once, only one deletes its row.
    deleted, _ = _unexpired().filter(pk=invitation.pk).delete()
    if not deleted:
        raise InputError("This link has just been used or revoked. Ask for a new one.")
    courses = [invitation.course] if invitation.course else Course.objects.filter(memberships=None)
    for course in courses:
        user.memberships.update_or_create(course=course, defaults={"role": invitation.role})


@transaction.atomic
def sign_up(invitation: Invitation, *, email: str, name: str, password: str | None) -> User:
    try:
        user = User.objects.create_user(email, name, password)
    except IntegrityError:
        raise InputError("This email address has an account already. Sign in to join.") from None
    accept_invitation(invitation, user)
    return user


def _issue(**fields: object) -> str:
    token = new_token()
    expires_at = timezone.now() + LIFETIME
    Invitation.objects.create(token_hash=token_hash(token), expires_at=expires_at, **fields)
    return reverse("courses:join", args=[token])


def _unexpired() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())
