import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from knowzones.apps.courses.api import Role, courses_of, membership_in


def test_an_outsider_cannot_tell_that_a_course_exists(course, outsider):
    assert course not in courses_of(outsider)
    with pytest.raises(Http404):
        membership_in(outsider, course.pk)


def test_a_member_without_the_role_is_refused(course, instructor, grader):
    assert list(courses_of(grader)) == [course]
    assert not courses_of(grader, Role.INSTRUCTOR)
    with pytest.raises(PermissionDenied):
        membership_in(grader, course.pk, Role.INSTRUCTOR)
