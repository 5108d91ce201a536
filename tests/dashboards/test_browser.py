import pytest
from django.urls import reverse
from playwright.sync_api import expect
from tests.inference.small_course import LINKS, MARKS, SmallCourse

from knowzones.engine.zones.vocabulary import Link

pytestmark = pytest.mark.browser


def test_the_class_refreshes_itself_and_keeps_its_place(page_of, instructor, course):
    page = page_of(instructor, viewport={"width": 700, "height": 500})
    page.goto(reverse("dashboards:class", args=[course.pk]))
    expect(page.get_by_role("link", name="Upload marks")).to_be_visible()

    links = [*LINKS, *(Link(f"Basic {n}", "Arrays") for n in range(40))]
    small = SmallCourse(course, links=links, marks=MARKS | {f"Bea {n}": (5, 5) for n in range(30)})
    first_cell = page.get_by_role("row", name="Ben").get_by_role("img").first
    expect(first_cell).to_have_accessible_name("Verified gap")
    expect(page.get_by_text("Up to date").first).to_be_visible()

    search = page.get_by_label("Find a student")
    search.press_sequentially("be", delay=150)
    expect(page.get_by_role("link", name="Ada")).to_have_count(0)
    page.evaluate("() => { scrollTo(0, 300); document.getElementById('grid').scrollTo(120, 90) }")

    small.mark("Ben", Q1=5)
    expect(first_cell).to_have_attribute("data-words", "Verified")
    expect(search).to_be_focused()
    expect(search).to_have_value("be")
    place = "grid => [scrollY, grid.scrollLeft, grid.scrollTop]"
    assert page.locator("#grid").evaluate(place) == [300, 120, 90]

    first_cell.click()
    expect(page.get_by_role("complementary", name="Swapping")).to_contain_text("5 / 5")


def test_a_skill_opens_by_key_and_stays_open_through_a_refresh(page_of, instructor, course):
    page = page_of(instructor)
    small = SmallCourse(course)
    page.goto(reverse("dashboards:student", args=[course.pk, small.students["Ben"].pk]))
    chip = page.locator("#map").get_by_role("link", name="Arrays")
    expect(page.get_by_text("Up to date").first).to_be_visible()
    chip.press("Enter")
    panel = page.get_by_role("complementary", name="Arrays")
    expect(panel).to_contain_text("Suspected gap · DNS")

    small.mark("Ben", Q1=5)
    expect(panel).to_contain_text("Derived · DKS")
    expect(chip).to_be_focused()

    page.keyboard.press("Escape")
    expect(panel).to_have_count(0)
    expect(chip).to_be_focused()
