import pytest

from knowzones.apps.inference.api import change_settings
from knowzones.engine.zones.assessment import Settings
from tests.inference.small_course import SmallCourse


@pytest.fixture
def small(course, run_jobs):
    change_settings(course, Settings("published"))  # Whose figures can be worked out by hand.
    small = SmallCourse(course)
    run_jobs()
    return small
