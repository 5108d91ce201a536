"""What the courses app offers."""

from .access import Request, course_view, courses_of, membership_in
from .changes import changing, course_changed
from .models import Course, Identifier, Membership, Role, Student, User
from .students import Match, Person, enrol, match, search_students

__all__ = [
    "Course",
    "Identifier",
    "Match",
    "Membership",
    "Person",
    "Request",
    "Role",
    "Student",
    "User",
    "changing",
    "course_changed",
    "course_view",
    "courses_of",
    "enrol",
    "match",
    "membership_in",
    "search_students",
]
