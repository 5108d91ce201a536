from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from ...courses import api
from ..operations import ANY_MEMBER, Call, Routes
from ..shapes import Asked, Row, Text
from .courses import COURSE, Course

routes = Routes(
    "Members",
    "Who belongs to a course, and the links that let others join.",
    {
        "member": lambda call: api.members_of(call.course),
        "invitation": lambda call: api.pending_invitations(call.course),
    },
)
MEMBER = COURSE + "members/<id:member_id>/"


class Member(Row):
    name = s.CharField(source="user.name")
    email = s.CharField(source="user.email")

    class Meta:
        model = api.Membership
        fields = ["id", "name", "email", "role"]


class Invitation(Row):
    created_by = s.CharField(source="created_by.name", allow_null=True)

    class Meta:
        model = api.Invitation
        fields = ["id", "role", "note", "created_by", "expires_at"]


class NewRole(Asked):
    role = s.ChoiceField(api.Role.values)


class NewInvitation(NewRole):
    note = Text(max_length=200, default="", help_text="Who it is for.")


class InvitationLink(Asked):
    link = s.CharField(help_text="It admits one person, and cannot be looked up again.")


@routes.get(COURSE + "members/", roles=ANY_MEMBER, lists=Member)
def list_members(call: Call) -> Any:
    """List the members, by name."""
    return call.page(api.members_of(call.course))


@routes.patch(MEMBER, body=NewRole, gives=Member)
def change_role(call: Call, member: api.Membership) -> Any:
    """Change a member's role. A course always keeps an instructor."""
    api.change_role(member, api.Role(call.body["role"]))
    member.refresh_from_db()
    return member


@routes.delete(MEMBER, roles=ANY_MEMBER)
def remove_member(call: Call, member: api.Membership) -> None:
    """Leave the course or, as an instructor, remove someone else."""
    api.check_may_remove(call.member, member)
    api.remove_member(member)


@routes.get(COURSE + "invitations/", lists=Invitation)
def list_invitations(call: Call) -> Any:
    """List the links that are still unused."""
    return call.page(api.pending_invitations(call.course))


@routes.post(COURSE + "invitations/", body=NewInvitation, gives=InvitationLink, status=201)
def invite(call: Call) -> Any:
    """Make an invitation link."""
    path = api.invite(call.course, by=call.user, **call.body)
    return {"link": call.request.build_absolute_uri(path)}


@routes.delete(COURSE + "invitations/<id:invitation_id>/")
def revoke_invitation(call: Call, invitation: api.Invitation) -> None:
    """Revoke an invitation link."""
    api.revoke_invitation(call.course, invitation.pk)


@routes.post("join/", body=InvitationLink, gives=Course)
def accept_invitation(call: Call) -> Any:
    """Join a course by an invitation link."""
    token = call.body["link"].rstrip("/").rpartition("/")[2]
    invitation = api.find_invitation(token)
    if not (invitation and invitation.course_id):
        raise Http404
    api.accept_invitation(invitation, call.user)
    return api.membership_in(call.user, invitation.course_id)
