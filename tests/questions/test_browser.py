import pytest
from django.urls import reverse
from playwright.sync_api import expect

from knowzones.apps.exams import api as exams
from tests.questions.samples import FILES, PNG

pytestmark = pytest.mark.browser


def upload(page, course, name):
    page.goto(reverse("responses:uploads", args=[course.pk]))
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": FILES[name]}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("heading", name="Check the upload")).to_be_visible()


def test_an_uploaded_question_shows_its_picture_code_table_and_formulas(
    page_of, instructor, course
):
    page = page_of(instructor)
    upload(page, course, "moodle.xml")
    expect(page.get_by_text("part of the points are not in the key (Q1)")).to_be_visible()
    page.get_by_role("button", name="Import 1 file").click()
    page.get_by_role("link", name="Questions and keys").click()
    first = page.get_by_role("region", name="Q1")
    expect(first.locator("img")).to_have_js_property("naturalWidth", 180)
    above, below = (part.bounding_box() for part in first.locator("mfrac > *").all())
    assert above["y"] < below["y"]
    expect(first.locator("pre")).to_contain_text("swap(a, i")
    expect(first.get_by_role("cell")).to_have_count(2)
    expect(first.locator(".right")).to_contain_text("B")


def test_a_word_split_is_corrected_in_the_preview(page_of, instructor, course):
    page = page_of(instructor)
    upload(page, course, "exam.docx")
    page.get_by_label("Paragraph 9").select_option("question")
    expect(page.get_by_label("Where question 3 goes")).to_be_visible()
    page.get_by_role("button", name="Import 1 file").click()
    expect(page.get_by_role("link", name="Questions and keys")).to_be_visible()
    assert [each.maximum for each in course.exams.get().questions.all()] == [2, None, 4]


def test_questions_are_typed_edited_and_reordered(page_of, instructor, course):
    exam, page = exams.create_exam(course, "Quiz"), page_of(instructor)
    page.goto(reverse("exams:type-question", args=[course.pk, exam.pk]))
    page.get_by_label("Text").fill("What is $2^3$?")
    page.get_by_label("Kind").select_option("choice")
    page.get_by_label("Add a picture").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": PNG}
    )
    page.get_by_label("Option 1", exact=True).fill("6")
    page.get_by_label("Option 2", exact=True).fill("8")
    page.get_by_label("Option 2 is right").check()
    page.get_by_role("button", name="Save and type another").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value("Q2")
    page.get_by_label("Kind").select_option("number")
    page.get_by_label("Key").fill("3 +- 0.5")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_label("Edit Q1").click()
    page.get_by_label("Name", exact=True).fill("Powers")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_label("Move Q2 up").click()
    expect(page.locator("#questions h2")).to_have_text(["Q2", "Powers"])
    expect(page.locator("#questions img")).to_have_js_property("naturalWidth", 180)
    expect(page.locator("msup")).to_be_visible()
    assert [each.key for each in exam.questions.all()] == [["3 ± 0.5"], ["B"]]
