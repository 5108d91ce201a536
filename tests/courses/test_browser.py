import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from knowzones.apps.courses.api import Person, enrol, first_account_link

pytestmark = pytest.mark.browser


def create_account(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Email").fill(f"{name}@example.edu")
    page.get_by_label("Password", exact=True).fill("plum lantern river")
    page.get_by_label("Password again").fill("plum lantern river")
    page.get_by_role("button", name="Create account").click()


def test_from_the_first_account_to_an_invited_grader(page_of):
    page = page_of(permissions=["clipboard-read", "clipboard-write"])
    create_account(page, first_account_link(), "Ada")
    page.get_by_role("link", name="Create a course").click()
    page.get_by_label("Course name").fill("Logic")
    page.get_by_role("button", name="Create course").click()
    page.get_by_role("link", name="Members").click()
    page.get_by_role("button", name="Create link").click()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()

    guest = page_of()
    create_account(guest, page.evaluate("navigator.clipboard.readText()"), "Bo")
    expect(guest.locator(".course-name")).to_have_text("Logic")
    expect(guest.get_by_role("link", name="Students")).to_have_count(0)

    page.reload()
    page.get_by_label("Role of Bo", exact=True).select_option("researcher")
    page.get_by_role("button", name="Save role of Bo").click()
    expect(page.get_by_role("status")).to_have_text("Bo now has the role researcher.")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove Bo").click()
    expect(page.get_by_role("status")).to_have_text("Bo is no longer a member.")

    page.locator(".account summary").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_roster_is_searched_while_typing(page_of, course, instructor):
    enrol(course, [Person({"id": "1"}, "Ada"), Person({"id": "2"}, "Bo")])
    page = page_of(instructor)
    page.goto(f"/courses/{course.pk}/students/")
    page.get_by_label("Search students").fill("bo")
    expect(page.locator("tbody tr")).to_have_text([re.compile(r"\bBo\b")])
    expect(page.get_by_label("Search students")).to_be_focused()


def test_an_ended_session_loses_no_typing(page_of, course, instructor, browser_faults):
    page = page_of(instructor)
    page.goto(f"/courses/{course.pk}/members/")
    page.get_by_label("Who is it for?").fill("Bo")
    Session.objects.all().delete()
    page.get_by_role("button", name="Create link").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved. You have been signed out.")

    with page.expect_popup() as opened:
        page.get_by_role("link", name="Sign in again").click()
    instructor.set_password("plum lantern river")
    instructor.save()
    opened.value.get_by_label("Email").fill(instructor.email)
    opened.value.get_by_label("Password").fill("plum lantern river")
    opened.value.get_by_role("button", name="Sign in").click()
    expect(opened.value.get_by_role("heading", name="Your courses")).to_be_visible()

    page.get_by_role("button", name="Create link").click()
    expect(page.get_by_text("Grader · Bo")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()
    assert all("401" in fault for fault in browser_faults)
    browser_faults.clear()
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("status")).to_have_text("The link no longer works.")


def test_a_form_drawn_before_signing_in_again_still_posts(page_of, course, instructor):
    page = page_of(instructor)
    page.goto(f"/courses/{course.pk}/settings/")
    page.context.add_cookies(
        [{"name": "csrftoken", "value": "a" * 32, "url": page.url.split("/courses")[0]}]
    )
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("The course is saved.")


def test_a_lost_connection_is_shown(page_of, course, instructor, browser_faults):
    page = page_of(instructor)
    page.goto(f"/courses/{course.pk}/members/")
    page.context.set_offline(True)
    page.get_by_role("button", name="Create link").click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached")
    browser_faults.clear()


def test_an_inline_style_is_blocked_and_reported(page_of, browser_faults):
    page = page_of()
    page.goto("/sign-in/")
    with page.expect_console_message():
        page.evaluate("document.body.setAttribute('style', 'display: none')")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert "Content Security Policy" in browser_faults.pop()


def test_pages_fit_a_phone(page_of, course, instructor, grader):
    enrol(course, [Person({"id": "1", "email": "a.rather.long.address@example.edu"}, "Ada")])
    page = page_of(instructor, viewport={"width": 360, "height": 700})
    of_course = [f"/courses/{course.pk}/{tab}/" for tab in ("members", "students", "settings")]
    for path in ["/", "/account/", "/sign-in/", *of_course]:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
