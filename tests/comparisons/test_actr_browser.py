import pytest
from playwright.sync_api import expect

from knowzones.apps.comparisons import api
from knowzones.formats import Source
from tests.studies.conftest import CHOICE, COUNTS

pytestmark = pytest.mark.browser
COMPILING_MS = 120_000


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_model_is_corrected_and_traced(page_of, researcher):
    page = page_of(researcher)
    page.goto("/research/models/")
    faulty = CHOICE.replace("(p go-left =goal>", "(p go-left =visual>").encode()
    page.set_input_files(
        "[type=file]", {"name": "a.lisp", "mimeType": "text/plain", "buffer": faulty}
    )
    page.get_by_role("link", name="Line 7").click()
    editor = page.get_by_label("Model", exact=True)
    assert "go-left" in editor.evaluate("e => e.value.slice(e.selectionStart).split('\\n')[0]")
    editor.fill(CHOICE)
    expect(page.get_by_text("No errors: 4 productions")).to_be_visible()
    press(page, "Trace one run")
    expect(page.get_by_role("table")).to_contain_text(
        "begin", ignore_case=True, timeout=COMPILING_MS
    )


def test_a_study_is_made_with_forms_alone(page_of, researcher):
    api.add_model_file(researcher, Source("choice.lisp", CHOICE.encode()))
    page = page_of(researcher)
    page.goto("/research/studies/")
    page.get_by_label("Title").fill("Is the hint used?")
    press(page, "New study")
    expect(page.get_by_text("Still to add: models, conditions, data")).to_be_visible()

    press(page, "Add")
    for at, name in enumerate(["u go-left", "u take-hint"]):
        for field, text in {"name": name, "low": "-3", "high": "5"}.items():
            page.fill(f"[name=vary-{at}-{field}]", text)
    press(page, "Save")
    page.get_by_label("Model to add").select_option("variant_of:CHOICE")
    press(page, "Add")
    page.get_by_label("Name").fill("DEAF")
    page.get_by_label("take-hint").check()
    press(page, "Save")

    page.get_by_label("Edit the conditions").click()
    page.fill("[name=conditions-0-name]", "plain")
    page.get_by_role("button", name="Remove").nth(1).click()
    press(page, "Add a condition")
    page.keyboard.type("hinted")
    page.keyboard.press("Tab")
    page.keyboard.type("hint = yes")
    press(page, "Save")
    page.get_by_label("Edit the data").click()
    page.get_by_label("Type or paste").fill(COUNTS.replace(",", "\t"))
    press(page, "Save")
    page.get_by_label("Edit the settings").click()
    expect(page.locator(".stat-value")).to_have_text(["771", "387"])
    for label, text in {"Starts": "1", "Final runs": "2000", "model recovery": "0"}.items():
        page.get_by_label(label).fill(text)
    press(page, "Save")

    press(page, "Review and start")
    page.get_by_label("production begin in CHOICE").fill("1", timeout=COMPILING_MS)
    expect(page.locator("output").first).to_have_text("4")
    press(page, "Start the comparison")
    expect(page.get_by_text("CHOICE explains the data best")).to_be_visible()
    expect(page.locator(".chart-plot .main-svg").first).to_be_visible()
    assert api.results_of_run(api.Run.objects.get()).summary["models"][0]["parameters"] == 4
