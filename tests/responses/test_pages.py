import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from knowzones.apps.responses import api, uploads
from knowzones.formats.source import Limits


def test_only_the_courses_instructors_get_in(course, client_of, grader, outsider, load, stage):
    (applied,) = load("links.csv")
    batch = stage(quiz="student,A\na,1\n")
    pages = {"uploads": [], "preview": [batch], "add-files": [batch], "undo": [applied.pk]}
    own = outsider.memberships.get().course_id
    for name, args in (pages | {"discard": [batch]}).items():
        url = reverse(f"responses:{name}", args=[course.pk, *args])
        assert client_of(grader).post(url).status_code == 403
        assert client_of(outsider).post(url).status_code == 404
        client_of(outsider).post(reverse(f"responses:{name}", args=[own, *args]))
    assert list(course.imports.values_list("state", flat=True)) == ["applied", "waiting"]


def test_a_file_past_the_limit_is_not_kept(course, client_of, instructor, monkeypatch):
    monkeypatch.setattr(uploads, "LIMITS", Limits(size=10))
    file = SimpleUploadedFile("big.csv", b"student,Q1\na,1\n")
    url = reverse("responses:uploads", args=[course.pk])
    assert "big.csv: the file is larger" in client_of(instructor).post(url, {"files": file}).text
    assert not course.imports.exists()


def test_a_second_click_lands_where_the_first_did(course, client_of, instructor, stage):
    url = reverse("responses:preview", args=[course.pk, stage(quiz="student,A\na,1\n")])
    client = client_of(instructor)
    form = {"digest": client.get(url).context["preview"].digest}
    first, second = client.post(url, form), client.post(url, form)
    assert first.url == second.url == reverse("exams:exam", args=[course.pk, course.exams.get().pk])


def payload(name, text, encoding="utf-8"):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}


@pytest.mark.browser
def test_correcting_importing_and_undoing(course, instructor, page_of):
    page = page_of(instructor)
    page.goto(reverse("responses:uploads", args=[course.pk]))
    marks = "student;name;Seat;Q1;Q2\n0429;Zoë <b>;12;4,5;3\n0430;Li;14;2;\n"
    page.locator("[type=file]").set_input_files(payload("midterm.csv", marks, "cp1252"))
    expect(page.get_by_role("cell", name="Zoë <b>")).to_be_visible()
    page.wait_for_load_state()  # Until its scripts have run, a choice sends nothing.
    page.get_by_label("Exam’s name").fill("Spring midterm")
    page.get_by_label("Meaning of column Seat").select_option("ignore")
    expect(page.get_by_text("2 questions, all new.")).to_be_visible()
    page.get_by_role("button", name="Import 1 file").click()
    expect(page.get_by_role("alert")).to_contain_text("maximum mark for Q1")
    page.get_by_label("maximum mark for Q1").fill("4")
    page.get_by_role("button", name="Copy the first").click()
    page.get_by_role("button", name="Import 1 file").click()
    expect(page.get_by_role("alert")).to_contain_text("above")
    page.get_by_label("maximum mark for Q1").fill("5")
    page.get_by_role("button", name="Check again").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_role("button", name="Import 1 file").dblclick()
    expect(page.get_by_text("Next, type the concepts of 2 questions")).to_be_visible()
    exam = course.exams.get(name="Spring midterm")
    assert dict(exam.questions.values_list("name", "maximum")) == {"Q1": 5, "Q2": 4}

    page.get_by_role("link", name="Uploads").click()
    page.wait_for_load_state()
    page.locator("[type=file]").set_input_files(
        [
            payload("map.csv", "question,concept\nQ1,Arrays\n"),
            payload("tags.csv", "student,question,concept,shown\n429,Q1,Arrays,yes\n"),
        ]
    )
    expect(page.get_by_text("Question Q2 is missing from map.csv")).to_be_visible()
    page.wait_for_load_state()
    for label in ("Import anyway", "Yes, the same student"):
        page.get_by_label(label).check()
        expect(page.locator("fieldset:not(.warning)", has_text=label)).to_be_visible()
    page.get_by_role("button", name="Import 2 files").click()
    page.get_by_role("link", name="Uploads").click()
    assert len(api.evidence_of(course).evidence.tags) == 1
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo tags.csv").click()
    expect(page.get_by_text("tags.csv has been undone.")).to_be_visible()
    assert len(api.evidence_of(course).evidence.tags) == 0


@pytest.mark.browser
@pytest.mark.parametrize(
    ("exam", "shape", "links"), [("fraction", (536, 20), 0), ("ecpe", (2922, 28), 2)]
)
def test_a_real_exam_in_one_drop(course, instructor, page_of, shared, exam, shape, links):
    page = page_of(instructor)
    page.goto(reverse("responses:uploads", args=[course.pk]))
    paths = [shared / "exams" / exam / f"{kind}.csv" for kind in ("links", "map", "marks")]
    page.locator("[type=file]").set_input_files([path for path in paths if path.exists()])
    expect(page.get_by_text(f"{shape[0]:,} students, all new.")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Imported ")).to_be_visible()
    evidence = api.evidence_of(course).evidence
    assert (evidence.points.shape, len(evidence.links)) == (shape, links)
