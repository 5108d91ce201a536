import pytest
from django.urls import reverse
from playwright.sync_api import expect

from knowzones.apps.exams import api
from knowzones.engine.zones.vocabulary import Skill

pytestmark = pytest.mark.browser


@pytest.fixture
def page(page_of, instructor, course, exam, questions):
    page = page_of(instructor)
    page.goto(reverse("exams:exam", args=[course.pk, exam.pk]))
    expect(page.get_by_label("Concepts of Q1")).to_be_focused()
    return page


def saved(page, questions):
    expect(page.locator("#saving")).to_contain_text("All changes saved")
    return [set(skills) for skills in api.skills_of(questions).values()]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_an_exam_is_mapped_by_keyboard_alone(page, questions):
    page.keyboard.type("Heapsort @3\nHeap\n<b>Typo</b>\n")
    press(page, "Backspace", "Backspace", "Enter")
    page.keyboard.type("sort")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(
        ["sortNew conceptEnter", "HeapsortTab"]
    )
    press(page, "Tab", "ArrowLeft", "4", "Enter")
    page.keyboard.type("arrays @rem\n\n=")
    second = {Skill("Heapsort", 4), Skill("arrays", 1)}
    assert saved(page, questions) == [{Skill("Heapsort", 3), Skill("Heap", 2)}, second, second]
    expect(page.get_by_text("3 of 3 questions mapped")).to_be_visible()
    press(page, "Enter")
    expect(page.get_by_role("link", name="See the class dashboard")).to_be_focused()
    press(page, "Enter")
    expect(page.get_by_role("table")).to_contain_text("Heapsort")


def test_the_browsers_zoom_keys_map_nothing(page, questions):
    page.keyboard.type("Heap\n\n")
    press(page, "Control+=")
    assert saved(page, questions) == [{Skill("Heap")}, set(), set()]


def test_settings_are_saved_and_a_maximum_below_a_mark_is_refused(page, questions):
    row = page.get_by_role("group", name="Q1")
    row.get_by_label("Maximum").fill("3")
    press(page, "Tab")
    expect(row.get_by_role("alert")).to_contain_text("Not saved")
    expect(row.get_by_label("Maximum")).to_have_value("3")
    row.get_by_label("Pass %").fill("75")
    row.get_by_label("Format").select_option("choice")
    row.get_by_label("Purpose").select_option("direct")
    row.get_by_label("Void").check()
    expect(page.locator("#saving")).to_have_text("Not saved: Q1")
    row.get_by_label("Maximum").fill("4.5")
    press(page, "Enter")
    saved(page, questions)
    fields = ("maximum", "pass_share", "format", "purpose", "voided")
    stored = api.Question.objects.values_list(*fields).get(name="Q1")
    assert stored == (4.5, 0.75, "choice", "direct", True)


def test_typing_outlasts_a_lost_connection_and_a_reload(page, questions, browser_faults):
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/questions/*/", lambda route: route.abort())
    page.keyboard.type("Arrays\n\nLoops\nHalf a wo")
    expect(page.locator("#saving")).to_contain_text("offline")
    page.reload()
    expect(page.get_by_label("Level of Loops")).to_be_visible()
    expect(page.get_by_label("Concepts of Q2")).to_have_value("Half a wo")
    page.unroute("**/questions/*/")
    assert saved(page, questions) == [{Skill("Arrays")}, {Skill("Loops")}, set()]
    assert all("ERR_FAILED" in fault for fault in browser_faults)
    browser_faults.clear()


def test_leaving_by_a_link_saves_the_text_and_keeps_a_colleagues_edit(page, questions):
    api.edit_skills(questions[0], add=[Skill("Theirs")])
    page.keyboard.type("Mine")
    page.get_by_role("link", name="Exams", exact=True).click()
    expect(page.get_by_text("2 unmapped")).to_be_visible()
    assert api.skills_of(questions)[questions[0].pk] == (Skill("Theirs"), Skill("Mine"))


def test_edits_wait_while_signed_out(page, questions):
    cookies = page.context.cookies()
    page.context.clear_cookies(name="sessionid")
    page.keyboard.type("Arrays\n")
    expect(page.locator("#saving")).to_contain_text("signed out")
    page.context.add_cookies(cookies)
    assert saved(page, questions)[0] == {Skill("Arrays")}
