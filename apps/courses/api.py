"""What the courses app offers."""

from knowzones.formats.identities import Person

from .access import Request, course_view, courses_of, membership_in
from .changes import changing, course_changed, lock
from .downloads import download, download_table
from .forms import NEW_PASSWORD_NOTICE, PASSWORD_HELP
from .invitations import (
    accept_invitation,
    adds_nothing,
    find_invitation,
    first_account_link,
    invite,
    pending_invitations,
    revoke_invitation,
    sign_up,
)
from .members import (
    change_role,
    check_may_remove,
    create_course,
    members_of,
    memberships_of,
    remove_member,
    rename_course,
)
from .models import Course, Identifier, Invitation, Membership, Role, Student, User
from .search import search_students
from .students import Match, edit_student, enrol, match
from .tokens import new_token, token_hash

__all__ = [
    "NEW_PASSWORD_NOTICE",
    "PASSWORD_HELP",
    "Course",
    "Identifier",
    "Invitation",
    "Match",
    "Membership",
    "Person",
    "Request",
    "Role",
    "Student",
    "User",
    "accept_invitation",
    "adds_nothing",
    "change_role",
    "changing",
    "check_may_remove",
    "course_changed",
    "course_view",
    "courses_of",
    "create_course",
    "download",
    "download_table",
    "edit_student",
    "enrol",
    "find_invitation",
    "first_account_link",
    "invite",
    "lock",
    "match",
    "members_of",
    "membership_in",
    "memberships_of",
    "new_token",
    "pending_invitations",
    "remove_member",
    "rename_course",
    "revoke_invitation",
    "search_students",
    "sign_up",
    "token_hash",
]
