import pytest
from django.urls import reverse
from playwright.sync_api import expect

from knowzones.apps.exams.api import edit_skills, questions_named
from knowzones.apps.grading import api
from knowzones.apps.responses.api import Mark, Tag, store_marks
from knowzones.engine.zones.vocabulary import Skill

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def workspace(page_of, course, question):
    def opened_by(user, **options):
        page = page_of(user, **options)
        page.goto(reverse("grading:workspace", args=[course.pk, question.pk]))
        expect(page.locator("#sheet")).to_be_focused()
        return page

    return opened_by


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_thirty_answers_by_keyboard_alone(course, question, answered, counted, page_of, grader):
    answered(*[(None, f"<b>S{n:03}</b>") for n in range(30)])
    page = page_of(grader)
    page.goto(reverse("courses:course", args=[course.pk]))
    expect(page.get_by_role("link", name="Grade Q1 of Midterm")).to_be_focused()
    press(page, "Enter")
    ways = [
        (["a"], "111", 6),
        (["n"], "000", 0),
        (["1", "3", "Enter"], "101", 4),
        (["b"], None, 0),
        (["2", "p", "1", ",", "5", "Enter"], "010", 1.5),
        (["a", "ArrowLeft", "1", "Shift+Digit1", "a", "1", "Enter", "Enter"], "011", 4),
    ]
    tags, points = {}, {}
    for n in range(30):
        expect(page.get_by_role("heading", name=f"Answer {n + 1}", exact=True)).to_be_visible()
        code = page.locator("#text").inner_text().removeprefix("<b>").removesuffix("</b>")
        keys, tags[code], points[code] = ways[n % len(ways)]
        press(page, *keys)
    expect(page.get_by_text("You graded 30 answers.")).to_be_visible()
    expect(page.get_by_text("All saved")).to_be_visible()
    assert counted() == {code: shown for code, shown in tags.items() if shown}
    assert dict(question.answers.values_list("student__code", "points")) == points
    assert Tag.objects.filter(comment="a1", judgement__current=True).count() == 5


def test_a_lost_connection_and_a_closed_tab_lose_nothing(
    answered, counted, workspace, grader, browser_faults
):
    answered(*[(3, f"text {n}") for n in range(4)])
    page = workspace(grader)
    context, url = page.context, page.url
    context.set_offline(True)
    press(page, "a", "n", "ArrowLeft", "2", "Enter", "3")
    expect(page.get_by_text("You are offline")).to_be_visible()
    page.close()
    assert counted() == {}
    context.set_offline(False)
    page = context.new_page()
    page.goto(url)
    expect(page.get_by_role("button", name="Swapping Understand", pressed=True)).to_be_visible()
    press(page, "Enter")
    expect(page.get_by_text("All saved")).to_be_visible()
    assert sorted(counted().values()) == ["001", "010", "111"]
    browser_faults[:] = [fault for fault in browser_faults if "ERR_INTERNET" not in fault]


def test_the_later_grader_is_shown_both_versions(answered, tag, counted, workspace, graders):
    answers = answered((3, "x"))
    page = workspace(graders[1])
    tag(graders[0], answers, "100")
    press(page, "a")
    expect(page.get_by_text("1 save could not be applied")).to_be_visible()
    press(page, "r")
    expect(page.locator(".versions strong")).to_have_text(["Ann", "Ben"])
    assert counted() == {"S000": "100"}
    page.get_by_role("button", name="Use mine").click()
    expect(page.get_by_text("All saved")).to_be_visible()
    assert counted() == {"S000": "111"}


def test_a_correction_that_was_not_saved_is_pointed_out(answered, counted, workspace, grader):
    answered((3, "x"))
    page = workspace(grader)
    press(page, "a", "ArrowLeft", "2")
    expect(page.get_by_text("Changed, not saved", exact=True)).to_be_visible()
    press(page, "ArrowRight")
    expect(page.get_by_text("You changed 1 without saving")).to_be_visible()
    expect(page.get_by_text("1 answer changed, not saved")).to_be_visible()
    page.get_by_role("button", name="Go to the skipped ones").click()
    press(page, "Enter")
    expect(page.get_by_text("All saved")).to_be_visible()
    assert counted() == {"S000": "101"}


def test_saves_wait_out_an_expired_sign_in_and_two_tabs_store_each_once(
    answered, counted, workspace, grader, client_of, settings
):
    answered((3, "x"), (3, "y"))
    page = workspace(grader)
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#sheet")).to_be_visible()
    name = settings.SESSION_COOKIE_NAME
    page.context.clear_cookies(name=name)
    press(page, "a", "n")
    for tab in (page, other):
        expect(tab.get_by_role("link", name="Sign in again")).to_be_visible()
    assert counted() == {}
    session = client_of(grader).cookies[name].value
    page.context.add_cookies([{"name": name, "value": session, "domain": "localhost", "path": "/"}])
    expect(page.get_by_text("All saved")).to_be_visible()
    assert (sorted(counted().values()), api.Grade.objects.count()) == (["000", "111"], 2)


def test_only_the_last_of_two_refused_saves_is_offered(answered, tag, counted, workspace, graders):
    answers = answered((3, "x"))
    page = workspace(graders[1])
    tag(graders[0], answers, "100")
    press(page, "a", "ArrowLeft", "1", "Enter")
    expect(page.locator("#saving")).to_be_empty()
    expect(page.get_by_text("1 save could not be applied")).to_be_visible()
    press(page, "r")
    page.get_by_role("button", name="Use mine").click()
    expect(page.get_by_text("All saved")).to_be_visible()
    assert counted() == {"S000": "011"}


def test_a_refusal_follows_the_grader_on_to_the_next_question(
    course, question, answered, tag, workspace, graders
):
    answers = answered((3, "x"))
    last = questions_named(question.exam, ["Q2", "Q3"])["Q3"]
    store_marks(course, {(answers[0].student_id, last.pk): Mark(None, "y")})
    page = workspace(graders[1])
    tag(graders[0], answers, "100")
    press(page, "a")
    page.get_by_role("link", name="On to Q3").click()
    expect(page.locator("#text")).to_have_text("y")
    expect(page.get_by_text("1 save could not be applied")).to_be_visible()
    press(page, "r")
    expect(page.get_by_role("link", name="Review")).to_be_visible()


def test_a_grader_is_told_of_a_new_skill(question, answered, counted, workspace, grader):
    answered((3, "x"))
    page = workspace(grader)
    edit_skills(question, add=[Skill("Recursion")])
    press(page, "a")
    expect(page.get_by_role("dialog")).to_contain_text("Added: Recursion")
    assert counted() == {"S000": "111"}
    press(page, "Enter")
    expect(page.get_by_text("Not judged")).to_be_visible()
    press(page, "4", "Enter")
    expect(page.get_by_text("Nothing left to grade")).to_be_visible()
    expect(page.get_by_text("All saved")).to_be_visible()
    assert counted() == {"S000": "1111"}


def test_by_touch_with_typed_points(question, answered, counted, workspace, grader):
    answered((None, "x"), (None, "x"))
    api.change_plan(question, points_by_hand=True)
    page = workspace(grader, has_touch=True, viewport={"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    save = page.get_by_role("button", name="Save and next")
    page.get_by_role("button", name="Loops Understand").tap()
    save.tap()
    page.keyboard.type("7")
    save.tap()
    expect(page.get_by_text("from 0 to 6")).to_be_visible()
    page.keyboard.type("2")
    save.tap()
    expect(page.get_by_text("All saved")).to_be_visible()
    assert counted() == {"S000": "010", "S001": "010"}
    assert [answer.points for answer in question.answers.all()] == [2, 2]


def test_the_next_scan_is_already_loaded(scanned, counted, workspace, grader, browser_faults):
    scanned(3)
    page = workspace(grader)
    page.wait_for_load_state("networkidle")
    press(page, "ArrowDown")
    page.context.set_offline(True)
    press(page, "a")
    expect(page.get_by_role("heading", name="Answer 2")).to_be_visible()
    assert page.get_by_alt_text("Scanned page 1").evaluate("image => image.naturalWidth") == 850
    assert page.locator("#pages").evaluate("pages => pages.scrollTop") == 160
    page.context.set_offline(False)
    expect(page.get_by_text("All saved")).to_be_visible()
    assert list(counted().values()) == ["111"]
    browser_faults[:] = [fault for fault in browser_faults if "ERR_INTERNET" not in fault]
