import pytest
from django.urls import reverse
from playwright.sync_api import expect

from knowzones.apps.courses.api import Course, Person, enrol

pytestmark = pytest.mark.browser


def test_export_erase_read_the_log_and_delete(page_of, course, instructor):
    enrol(course, [Person({"id": "0429"}, "Ana Lee")])
    page = page_of(instructor)
    page.goto(reverse("courses:students", args=[course.pk]))
    page.get_by_role("link", name="Edit 0429").click()
    with page.expect_download():
        page.get_by_role("link", name="Download their record").click()
    page.get_by_role("link", name="Erase…").click()
    page.get_by_label("To confirm, type 0429").fill("0429")
    page.get_by_role("button", name="Erase student").click()
    expect(page.get_by_text("No students yet")).to_be_visible()

    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Audit log").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("Erase a student")
    expect(page.get_by_role("row").nth(2)).to_contain_text("all that is held about a student")

    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Delete the course…").click()
    page.get_by_label("To confirm").fill(course.name)
    page.get_by_role("button", name="Delete course").click()
    expect(page.get_by_text("The course has been deleted.")).to_be_visible()
    assert not Course.objects.exists()
