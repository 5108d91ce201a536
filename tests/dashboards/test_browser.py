import re
from contextlib import closing

import pypdfium2
import pytest
from django.urls import reverse
from playwright.sync_api import expect

from knowzones.apps.demo.api import PLANTED_GAP, create_demo
from knowzones.engine.zones.vocabulary import Link
from tests.graphs.steps import build_graph_by_typing
from tests.inference.small_course import LINKS, MARKS, SmallCourse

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


def test_from_a_typed_graph_to_the_reteach_list_and_into_the_grid_by_key(
    page_of, instructor, course
):
    SmallCourse(course, links=(), tested={})
    page = page_of(instructor)
    build_graph_by_typing(page, course)
    page.goto(reverse("exams:exam", args=[course.pk, course.exams.get().pk]))
    expect(page.get_by_label("Concepts of Q1")).to_be_focused()
    page.keyboard.type("Swapping\n\nSelection sort\n")
    expect(page.get_by_text("2 of 2 questions mapped")).to_be_visible()
    expect(page.locator("#saving")).to_contain_text("All changes saved")
    page.get_by_role("link", name="See the class dashboard").click()
    first = page.locator(".lessons > li").first
    expect(first.get_by_role("heading").first).to_have_text("Swapping")
    expect(first).to_contain_text(re.compile("holds back.*Selection sort.*Ben.*Di", re.S))

    page.locator("#grid").get_by_role("link", name="Ada").focus()
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Ben", exact=True)).to_be_visible()
    expect(page.get_by_role("complementary", name="Swapping")).to_contain_text("0 / 5")


def test_the_demo_puts_the_planted_gap_first_and_prints_on_two_pages(page_of, instructor):
    demo, page = create_demo(instructor), page_of(instructor)
    page.goto(reverse("dashboards:class", args=[demo.pk]))
    expect(page.locator(".lessons h3").first).to_have_text(PLANTED_GAP.concept, timeout=90_000)
    demo.students.filter(code__in=["SIM001", "SIM002", "SIM003"]).update(section="Few")
    page.goto(reverse("dashboards:reports", args=[demo.pk], query={"section": "Few"}))
    with closing(pypdfium2.PdfDocument(page.pdf())) as pdf:
        texts = [each.get_textpage().get_text_range() for each in pdf]
    assert sum(text.startswith("Sim Student") for text in texts) == 3
    assert len(texts) <= 6
