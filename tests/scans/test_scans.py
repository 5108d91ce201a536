import io
import random

import pytest
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from knowzones.apps.responses.api import Answer, Mark, import_files, store_marks, undo_import
from knowzones.apps.scans import api
from knowzones.errors import InputError
from knowzones.formats import papers as reading
from tests.browser import hold
from tests.questions.samples import zipped


@pytest.fixture
def upload(exam, instructor, run_jobs):
    def upload(data, each=None):
        scan = api.receive_scan(exam, instructor, io.BytesIO(data), "pile", each)
        run_jobs()
        scan.refresh_from_db()
        return scan

    return upload


@pytest.fixture
def applied(exam, upload, papers):
    scan = upload(zipped({f"{code}.pdf": papers(code) for code in ("10001", "10002", "other")}))
    first, second = exam.questions.all()
    api.place_questions(scan, {first: [1], second: [1, 2]})
    assert api.apply_scan(scan) == 4
    return scan


def test_only_one_identifier_in_one_file_name_matches(upload, papers):
    picture = papers("x", each=1, format="PNG")
    files = {"exam/Alpha_10001_late.pdf": papers("x"), "Zoë Beta.png": picture}
    files |= {"gil_gamma.tif": papers("x", format="TIFF"), "10002 10004.pdf": papers("x")}
    files |= {"10003.pdf": papers("x"), "10003 (1).pdf": papers("x"), "notes.txt": "Hello"}
    scan = upload(zipped(files))
    matched = scan.papers.exclude(student=None).values_list("label", "student__code")
    assert (scan.papers.count(), list(matched)) == (6, [("exam/Alpha_10001_late.pdf", "10001")])
    notices = " ".join(scan.notices)
    assert all(s in notices for s in ("Left out notes.txt", "Beta.png has 1", "the same student"))
    assert not scan.pieces.exists()


def test_a_scan_that_is_ready_as_its_page_loads_is_shown(
    exam, instructor, papers, client_of, jobs_ending_midway
):
    scan = api.receive_scan(exam, instructor, io.BytesIO(papers("Ana Alpha")), "pile", 3)
    with jobs_ending_midway:
        page = client_of(instructor).get(reverse("scans:scan", args=[exam.course_id, scan.pk]))
    assert 'name="cover"' in page.text


def test_an_answer_gets_only_its_pages_with_the_name_covered(exam, applied):
    first, second = exam.questions.all()
    ana = exam.course.students.get(code="10001").pk
    assert [len(pages) for pages in api.pages_holding(first).values()] == [1, 1]
    [(student, pages)] = api.pages_holding(second, [ana]).items()
    assert [api.Page.objects.get(pk=pk).number for pk in pages] == [1, 2]
    assert api.Page.objects.get(pk=pages[0]).paper.student_id == student == ana

    def darkest(hide_name):
        page = Image.open(io.BytesIO(api.page_jpeg(pages[0], hide_name=hide_name))).convert("L")
        return page.crop((0, 0, page.width, page.height // 11)).getextrema()[0]

    assert darkest(False) < 60 < 200 < darkest(True)


def test_undoing_keeps_graded_answers(exam, applied):
    first = exam.questions.first()
    store_marks(exam.course, {(applied.papers.first().student_id, first.pk): Mark(2)})
    with pytest.raises(InputError, match="in grading"):
        api.match_paper(applied.papers.first(), None)
    assert api.undo_scan(applied) == 1
    assert api.pages_holding(first) == {}
    assert api.apply_scan(applied) == 4
    api.delete_scan(applied)
    assert list(Answer.objects.values_list("points", flat=True)) == [2]
    assert not api.Page.objects.exists()


def test_undoing_leaves_the_answers_that_a_second_scan_needs(applied, upload, papers):
    second = upload(zipped({"10001.pdf": papers("x")}))
    assert api.apply_scan(second) == 2  # Its questions are placed as in the first.
    api.undo_scan(applied)
    assert Answer.objects.count() == 2
    api.undo_scan(second)
    assert not Answer.objects.exists()


def test_undoing_an_import_leaves_the_scanned_answers_to_grade(exam, applied, instructor):
    marks = {"marks.csv": b"student,Q1\n10001,1\n10003,0\n"}
    [upload] = import_files(exam.course, instructor, marks, exam)
    undo_import(exam.course, upload.pk)
    left = Answer.objects.values_list("student__code", "question__name", "points")
    assert set(left) == {(s, q, None) for s in ("10001", "10002") for q in ("Q1", "Q2")}
    assert api.undo_scan(applied) == 0
    assert not Answer.objects.exists()


def test_scans_are_for_the_instructors_of_their_course(
    course, exam, applied, client_of, instructor, grader, researcher, outsider
):
    image = reverse("scans:image", args=[course.pk, api.Page.objects.first().pk])
    for url in (image, reverse("scans:scan", args=[course.pk, applied.pk])):
        users = (instructor, grader, researcher, outsider)
        assert [client_of(user).get(url).status_code for user in users] == [200, 403, 403, 404]
    theirs = f"/courses/{outsider.memberships.get().course_id}/"
    assert (
        client_of(outsider).get(image.replace(f"/courses/{course.pk}/", theirs)).status_code == 404
    )


def test_refusals_name_the_cause(exam, upload, papers, monkeypatch):
    with pytest.raises(InputError, match="neither a PDF nor a zip"):
        upload(b"student,Q1")
    with pytest.raises(InputError, match="how many pages"):
        upload(papers("a"))
    with pytest.raises(InputError, match="500 MB"):
        reading.check_upload(io.BytesIO(), "pile", 500_000_001, 2)
    assert "3 pages do not divide into papers of 2" in api.job_of(upload(papers("a"), 2)).error
    assert "damaged" in api.job_of(upload(papers("a")[:300], 3)).error
    scan = upload(papers("a", "b", each=1), 1)
    with pytest.raises(InputError, match="Q1 cannot be on page 2"):
        api.place_questions(scan, {exam.questions.first(): [2]})
    api.match_paper(scan.papers.first(), ana := exam.course.students.get(code="10001"))
    with pytest.raises(InputError, match="Ana Alpha already has paper 1"):
        api.match_paper(scan.papers.last(), ana)
    monkeypatch.setattr(reading, "MOST_PAGES", 2)
    assert "limit of 2 pages" in api.job_of(upload(papers("a"), 3)).error


def test_pages_as_people_type_them():
    assert api.parse_pages(" 2 – 4; 8,1 ", "Q1") == [1, 2, 3, 4, 8]
    for text in ("3-2", "two", "1-"):
        with pytest.raises(InputError, match="The pages of Q1"):
            api.parse_pages(text, "Q1")


@pytest.mark.filterwarnings("ignore::UserWarning")  # Pillow remarks on each damaged tag.
@pytest.mark.parametrize("format", ["PDF", "PNG", "TIFF"])
def test_any_corruption_ends_in_pages_or_an_input_error(papers, format, monkeypatch):
    monkeypatch.setattr(reading, "LONG_SIDE", 50)
    whole, refused = papers("a", each=1, format=format), 0
    for seed in range(30):
        rng, data = random.Random(seed), bytearray(whole)
        at = rng.randrange(rng.choice([100, len(data)]))
        data[at : at + rng.choice([1, 4, len(data)])] = rng.randbytes(4)
        try:
            pile = reading.open_pile(io.BytesIO(zipped({"a": bytes(data)})), "pile", None)
            assert all(draw().startswith(b"\xff\xd8") for _, _, draw in pile.renderers())
        except InputError:
            refused += 1
    assert refused


@pytest.mark.browser
def test_a_pile_is_matched_by_keyboard(page_of, instructor, course, exam, papers):
    page = page_of(instructor)
    page.goto(reverse("exams:exam", args=[course.pk, exam.pk]))
    page.get_by_role("link", name="Scans").click()
    pile = papers("Zoe Beta", "Gil Gamma 10003", "Ana Alpha")
    file = {"name": "pile.pdf", "mimeType": "application/pdf", "buffer": pile}
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_label("Pages for each student").fill("3")
    page.get_by_role("button", name="Upload").click()
    page.get_by_label("Pages of Q1").fill("1")
    page.get_by_label("Pages of Q2").fill("2-3")
    page.locator("#paper-1").focus()
    page.keyboard.type("zoe\ngil\n")
    expect(page.get_by_text("Several students fit")).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("2 of 3 papers matched")).to_be_visible()
    held = hold(page, "**" + page.locator(".paper").last.get_attribute("data-url"))
    page.keyboard.type("10001\n\n")
    held().fulfill(json={"refusal": "Try again."})
    expect(page.get_by_text("Try again.")).to_be_visible()  # And so the pile was not applied.
    page.keyboard.type("10001\n\n")
    expect(page.get_by_text("Answers ready to grade: 6.")).to_be_visible()
    codes = exam.scans.get().papers.values_list("student__code", flat=True)
    assert list(codes) == ["10004", "10003", "10001"]
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("taken out of grading")).to_be_visible()
    assert not Answer.objects.exists()
