import pytest
from knowzones.apps.courses.api import Role
from tests.conftest import member
from tests.privacy.filling import fill


@pytest.fixture
def filled(course, instructor, researcher, run_jobs):
    return fill(course, instructor, researcher, run_jobs, "zyxw")


@pytest.fixture
def other(outsider, run_jobs):
    """The outsider's course, filled in the same way."""
    course = outsider.memberships.get().course
    return fill(course, outsider, member(course, Role.RESEARCHER, "scholar"), run_jobs, "vuts")
