import datetime

import pytest
from playwright.sync_api import expect

from knowzones.apps.exams import api as exams
from knowzones.apps.graphs import api
from knowzones.engine.zones.vocabulary import Link, Skill
from tests.browser import hold
from tests.formats.samples import evaluations
from tests.graphs.steps import build_graph_by_typing

pytestmark = pytest.mark.browser


def view_of(page):
    return [float(n) for n in page.locator("#canvas svg").get_attribute("viewBox").split()]


def test_a_graph_is_typed_corrected_and_explored(page_of, instructor, course):
    page = page_of(instructor)
    build_graph_by_typing(page, course)
    assert len(api.links_of(course)) == 21
    assert Link("Recursion", "Merge sort", 3) in api.links_of(course)
    box, keys = page.get_by_label("Type concepts and links"), page.keyboard

    keys.type("Heaps: needs arr")
    keys.press("Tab")
    expect(box).to_have_value("Heaps: needs Arrays")
    keys.press("Enter")
    expect(page.locator("#last-edit")).to_contain_text("New concept: Heaps")
    keys.press("Control+z")
    expect(page.get_by_role("heading", name="15 concepts")).to_be_visible()
    keys.press("Control+Shift+Z")
    expect(page.get_by_role("heading", name="16 concepts")).to_be_visible()
    expect(page.locator("#announcer")).to_contain_text("New concept: Heaps")
    keys.press("Control+z")
    expect(page.get_by_role("heading", name="15 concepts")).to_be_visible()

    box.fill("Heaps @9: needs arrays")
    keys.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not a Bloom level")
    expect(box).to_have_value("Heaps @9: needs arrays")

    box.fill("Variables: needs arrays")
    keys.press("Enter")
    expect(page.locator(".cycle .drawing-edge")).to_have_count(2)
    page.get_by_role("button", name="Arrays needs Variables").click()
    expect(page.locator("#last-edit")).to_contain_text("Variables needs Arrays")
    assert Link("Variables", "Arrays") not in api.links_of(course)

    x, _, width, _ = view_of(page)
    page.locator("#canvas").focus()
    keys.press("ArrowRight")
    assert view_of(page)[0] > x
    keys.press("+")
    assert view_of(page)[2] < width
    keys.press("0")
    node = page.locator("#canvas").get_by_role("link", name="Quicksort")
    node.hover()
    page.mouse.down()
    page.mouse.move(300, 500, steps=3)
    page.mouse.up()
    assert view_of(page)[0] != x
    assert "concept=" not in page.url
    page.get_by_role("button", name="Fit").click()
    node.click()
    expect(page.get_by_role("heading", name="Quicksort")).to_be_visible()
    page.get_by_label("How far from").select_option("1")
    expect(page.locator("#canvas [data-node]")).to_have_count(3)
    page.get_by_label("Level from which Quicksort needs Recursion").select_option("4")
    expect(page.locator("#last-edit")).to_contain_text("To analyze Quicksort")
    page.get_by_role("button", name="Remove: Quicksort needs Recursion").click()
    expect(page.locator("#canvas [data-node]")).to_have_count(2)

    page.get_by_role("link", name="All concepts").click()
    page.get_by_label("Search concepts").fill("sort")
    expect(page.locator("#found a")).to_have_text(["Merge sort", "Quicksort", "Selection sort"])
    page.locator("#found a").first.click()
    expect(page.get_by_role("heading", name="Merge sort")).to_be_visible()


def test_a_line_is_saved_once_when_a_click_overtakes_it(page_of, instructor, course):
    api.type_lines(course, None, "A -> B")
    page = page_of(instructor)
    page.goto(f"/courses/{course.pk}/concepts/")
    held = hold(page, "**/concepts/")
    box = page.get_by_label("Type concepts and links")
    box.fill("B -> C")
    box.press("Enter")
    page.locator("#found").get_by_role("link", name="A").click()
    expect(page.get_by_role("heading", name="A", exact=True)).to_be_visible()
    held().continue_()
    expect(page.locator("#last-edit")).to_contain_text("C needs B")
    expect(page.get_by_role("heading", name="A", exact=True)).to_be_visible()
    expect(box).to_have_value("")


def test_an_outline_is_pasted_reshaped_and_copied_to_a_new_term(page_of, instructor, course):
    page = page_of(instructor)
    page.goto(f"/courses/{course.pk}/concepts/")
    page.get_by_role("link", name="Syllabus").click()
    page.get_by_label("Outline").fill("1 Sorting\n1.1 Heeps\n1.2 Heap\nWeek 2: Stacks, Queues")
    page.get_by_role("button", name="Save the syllabus").click()

    def change(name, action, button, field="", text=""):
        page.locator("#canvas").get_by_role("link", name=f"{name} (").click()
        expect(page.get_by_role("heading", name=name)).to_be_visible()
        page.locator("summary", has_text=action).click()
        if field:
            page.get_by_label(field, exact=True).fill(text)
        page.get_by_role("button", name=button).click()
        expect(page.locator("#last-edit")).to_contain_text(f"{action}d {name}")

    change("Heap", "Merge", "Merge", "The concept to keep", "heeps")
    change("Stacks", "Delete", "Delete this concept")
    change("Heeps", "Rename", "Save", "Name", "Heaps")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="This picture").click()
    assert "Heaps" in download.value.path().read_text()

    page.goto(f"/courses/{course.pk}/settings/")
    page.get_by_role("link", name="Copy to a new term").click()
    page.get_by_label("New term").fill("Autumn")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The course was copied")).to_be_visible()
    copy = instructor.memberships.get(course__term="Autumn").course
    assert api.chapters_of(copy) == {"Heaps": "1 Sorting", "Queues": "Week 2"}


def test_two_fingers_zoom_the_picture(page_of, instructor, course):
    api.type_lines(course, None, "A -> B -> C")
    page = page_of(instructor, has_touch=True, viewport={"width": 390, "height": 1000})
    page.goto(f"/courses/{course.pk}/concepts/")
    width, frame = view_of(page)[2], page.locator("#canvas").bounding_box()
    session = page.context.new_cdp_session(page)
    for event, gap in (("touchStart", 30), ("touchMove", 45), ("touchMove", 60)):
        fingers = [{"x": 195 + side * gap, "y": frame["y"] + 40} for side in (-1, 1)]
        session.send("Input.dispatchTouchEvent", {"type": event, "touchPoints": fingers})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.evaluate("new Promise(requestAnimationFrame)")
    assert view_of(page)[2] == pytest.approx(width / 2, rel=0.05)


def test_suggestions_wait_to_be_accepted_and_needs_are_asked(page_of, instructor, course):
    api.type_lines(course, None, "Quicksort, Merge sort")
    exam = exams.create_exam(course, "Midterm", datetime.date(2025, 3, 1))
    [question] = exams.questions_named(exam, ["Q1"]).values()
    text = "<p>Compare quicksort with merge sorts.</p>"
    exam.questions.update(text=text, suggestions=["Stability"])
    page = page_of(instructor)
    page.goto(f"/courses/{course.pk}/exams/{exam.pk}/")
    expect(page.locator(".offers button")).to_have_count(3)
    assert exams.skills_of([question])[question.pk] == ()
    page.get_by_role("button", name="Merge sort").click()
    page.keyboard.press("+")
    expect(page.get_by_text("All changes saved")).to_be_visible()
    expect(page.locator(".offers button")).to_have_count(1)
    page.goto(f"/courses/{course.pk}/concepts/needs/")
    skills = exams.skills_of([question])[question.pk]
    assert skills == (Skill("Merge sort", 4), Skill("Quicksort", 4))
    assert not api.find_concepts(course, ["Stability"])

    first, second = (field for field in page.locator(".needs [list]").all())
    expect(first).to_be_focused()
    page.keyboard.insert_text("Recursion, arrays")
    page.keyboard.press("Enter")
    expect(second).to_be_focused()
    expect(page.locator(".needs .chip")).to_have_text(["Recursion", "arrays"])


def test_a_rubric_item_becomes_a_concept_though_a_preview_was_on_its_way(
    page_of, instructor, course
):
    page = page_of(instructor)
    page.goto(f"/courses/{course.pk}/uploads/")
    file = {"name": "quiz.zip", "mimeType": "application/zip", "buffer": evaluations()}
    page.locator("[type=file]").set_input_files(file)
    page.get_by_label("a tick on “Wrong end”").select_option("Not shown")
    page.get_by_label("Which skill is “Wrong end”").fill("Queues")
    held = hold(page, page.url)
    page.get_by_role("button", name="Update the preview").click()
    page.get_by_label("a tick on “Pops the newest”").select_option("Shown")
    page.get_by_role("button", name="Use “Pops the newest”").click()
    held().continue_()
    expect(page.get_by_text("1 tag, new.")).to_be_visible()
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("2 tags, all new.")).to_be_visible()
    page.get_by_role("button", name="Import 1 file").click()
    expect(page.get_by_text("Imported quiz.zip.")).to_be_visible()
    assert {each.name for each in api.concepts_of(course)} == {"Pops the newest", "Queues"}
