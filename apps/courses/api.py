"""What the courses app offers."""

from .access import Request, course_view, courses_of, membership_in
from .changes import changing, course_changed
from .models import Course, Identifier, Membership, Role, Student, User

__all__ = [
    "Course",
    "Identifier",
    "Membership",
    "Request",
    "Role",
    "Student",
    "User",
    "changing",
    "course_changed",
    "course_view",
    "courses_of",
    "membership_in",
]
