import pytest

from knowzones.apps.courses.api import Role
from tests.conftest import member
from tests.privacy.filling import fill


@pytest.fixture
def filled(course, instructor, grader, researcher, run_jobs):
    return fill(course, instructor, grader, researcher, run_jobs, "zyxw")


@pytest.fixture
def other(outsider, run_jobs):
    """The outsider's course, filled in the same way."""
    course = outsider.memberships.get().course
    members = (member(course, role, f"other {role}") for role in (Role.GRADER, Role.RESEARCHER))
    return fill(course, outsider, *members, run_jobs, "vuts")
