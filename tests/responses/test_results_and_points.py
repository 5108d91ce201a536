"""Platforms' exports and rosters on their way in, points on their way back, and known faults."""

import csv
import io

import pandas as pd
import pytest
from django.urls import reverse
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from knowzones.apps.exams.api import set_skills, update_questions
from knowzones.apps.responses import api
from knowzones.engine.zones.assessment import Settings, infer
from knowzones.engine.zones.vocabulary import Skill, Zone
from knowzones.errors import InputError
from knowzones.formats import Source, read, write_xlsx
from tests.formats.samples import RUBRIC, evaluations, export, zipped


@pytest.fixture
def upload(course, instructor):
    """Previews files by name, with these replies, and imports them as previewed."""

    def upload(files, replies=None):
        sources = [Source(n, d.encode() if isinstance(d, str) else d) for n, d in files.items()]
        batch = api.receive(course, instructor, sources)
        for file in api.waiting(course, batch):
            api.revise(file, replies or {})
        return api.apply_batch(course, batch, api.preview_batch(course, batch).digest)

    return upload


def stored(course):
    answers = api.Answer.objects.filter(question__exam__course=course)
    return {(a.student.code, a.question.name): (a.points, a.text) for a in answers}


def same_exam(course):
    return {"choice:exam": f"exam-{course.exams.get().pk}"}


def rows_of(exam, layout, **options):
    data = api.points_file(exam, layout, **options)
    if layout == "xlsx":
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(
            0, load_merged_cells=False
        )
        return sheet.to_python()
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_answers_are_stored_with_their_marks_and_undone(course, upload):
    (done,) = upload({"quiz.csv": export("blackboard-results")})
    assert stored(course) == {
        ("0429", "Q1"): (2, "lats"),
        ("0429", "Q2"): (0.5, "1 2 3"),
        ("0430", "Q1"): (0, ""),
        ("0430", "Q2"): (None, "3"),
    }
    api.undo_import(course, done.pk)
    assert (stored(course), course.students.count(), course.exams.count()) == ({}, 0, 0)


def test_a_later_export_in_another_order_meets_its_questions_by_their_text(course, upload):
    header, ida, noe = export("blackboard-results").splitlines()
    upload({"quiz.csv": f"{header}\n{ida}\n"})
    assert "What does a stack pop?" in course.exams.get().questions.get(name="Q1").text
    upload({"late.csv": f"{header}\n{noe}\n"}, same_exam(course))
    assert (stored(course)["0430", "Q1"], stored(course)["0430", "Q2"]) == ((0, ""), (None, "3"))


def test_moodles_two_reports_make_one_exam(course, upload):
    upload({f"{name}.csv": export(f"moodle-{name}") for name in ("responses", "grades")})
    assert course.exams.get().date.isoformat() == "2027-03-01"
    assert stored(course) == {
        ("0429", "Q1a"): (2, "last"),
        ("0429", "Q2"): (0.5, "1 2 3"),
        ("0430", "Q1b"): (0, "first"),
        ("0430", "Q2"): (None, "3"),
    }


def test_a_rubric_is_mapped_once_and_can_be_undone(course, upload, seen):
    upload({"map.csv": "question,concept\nQ1,Arrays\nQ2,Arrays\n"})
    (first,) = upload({"quiz.zip": evaluations()}, {f"answer:{k}": v for k, v in RUBRIC.items()})
    tags = [("0429", "Queues", False), ("0429", "Stacks", True), ("0430", "Stacks", False)]
    assert seen()["tags"] == tags
    assert seen()["questions"] == {"Q1": (2, ["Arrays", "Stacks"]), "Q2": (3, ["Arrays", "Queues"])}
    assert {j.grader_name for j in api.Judgement.objects.all()} == {"Grader A", "Grader B"}
    (second,) = upload({"quiz.zip": evaluations()}, same_exam(course))
    assert "3 tags" in second.summary
    assert seen()["tags"] == tags
    for done in (second, first):
        api.undo_import(course, done.pk)
    assert (seen()["tags"], seen()["questions"]["Q1"][1], stored(course)) == ([], ["Arrays"], {})


def test_graders_comments_are_kept_with_or_without_tags(course, upload):
    stacks = export("1_Stacks").replace(",,,Grader B", ',,"Wrong end, twice",Grader B')
    queues = export("2_Queues").replace(",,,Grader A", ",,See me,Grader A")
    files = {"quiz.zip": zipped({"1_Stacks.csv": stacks, "2_Queues.csv": queues})}
    replies = {"answer:item:Q1:2": "not-shown", "choice:unmapped Q2": "accept"}
    (first,) = upload(files, replies)
    (second,) = upload(files, replies | same_exam(course))
    said = api.Judgement.objects.exclude(comment="")
    rows = said.values_list("answer__student__code", "grader_name", "comment")
    assert list(rows.filter(current=True)) == [("0430", "Grader B", "Wrong end, twice")]
    assert list(rows.filter(tags=None)) == [("0429", "Grader A", "See me")]
    for done in (second, first):
        api.undo_import(course, done.pk)
    assert (said.count(), stored(course)) == (0, {})


def test_a_roster_links_the_identifiers_of_different_tools(course, upload):
    marks = {"a.csv": "email,A\nIDA@example.edu,1\n", "b.csv": "username,B\nida,0\n"}
    upload(marks | {"roster.csv": export("roster")})
    assert stored(course) == {("0429", "A"): (1, ""), ("0429", "B"): (0, "")}


def test_tags_made_by_hand_survive_importing_again(course, load, upload, seen, tag_by_hand):
    load("marks.csv", "map.csv")
    tag_by_hand("0429", "Q1", "Loops", False)
    upload({"quiz.csv": "student,Q1\n0429,4\n"}, same_exam(course))
    assert (seen()["tags"], seen()["points"]["0429", "Q1"]) == ([("0429", "Loops", False)], 4)


def test_a_tagged_skill_taken_off_its_question_stops_counting(course, load, seen):
    load("marks.csv", "map.csv", "tags.csv")
    course.refresh_from_db()
    revision = course.revision
    set_skills(course, {course.exams.get().questions.get(name="Q1"): [Skill("Arrays")]})
    course.refresh_from_db()
    assert course.revision > revision
    assert seen()["tags"] == [("0430", "Arrays", True)]


def test_an_id_that_lost_its_zeros_is_offered_its_one_match(course, upload):
    upload({"roster.csv": export("roster")})
    marks = {"quiz.csv": "student,Q1\n429,1\n"}
    with pytest.raises(InputError, match="429 and 0429"):
        upload(marks)
    upload(marks, {"choice:near": "same"})
    assert stored(course) == {("0429", "Q1"): (1, "")}


@pytest.mark.parametrize(("row", "points"), [("2", 1), ("4", 0)])
def test_one_student_twice_is_flagged_and_saved_as_previewed(course, upload, row, points):
    marks = {"quiz.csv": "student,Q1\na,1\nb,1\na,0\n"}
    with pytest.raises(InputError, match="row 4: student “a” is listed twice, here and in row 2"):
        upload(marks)
    upload(marks, {"answer:twice:a": row})
    assert stored(course)["a", "Q1"] == (points, "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_byte_order_mark_and_windows_1252_are_read_as_meant(course, upload, encoding):
    upload({"roster.csv": "id,name\n7,Zoë\n".encode(encoding)})
    assert list(course.students.values_list("code", "name")) == [("7", "Zoë")]


def test_two_students_with_one_name_stay_two_and_a_roster_twice_changes_nothing(course, upload):
    def roster():
        return list(course.students.values()), list(course.identifiers.values())

    upload({"roster.csv": export("roster")})
    before = roster()
    upload({"roster.csv": export("roster")})
    assert course.students.filter(name="Noé Brun").count() == 2
    assert roster() == before


def test_our_own_export_imports_to_the_same_values_and_can_be_undone(course, upload):
    upload({"quiz.csv": export("canvas-classic").replace("0430", "")})
    exam, before = course.exams.get(), stored(course)
    data = api.points_file(exam, "xlsx")
    (again,) = upload({"points.xlsx": data}, same_exam(course))
    assert (stored(course), course.students.count()) == (before, 2)
    api.undo_import(course, again.pk)
    assert stored(course) == before
    upload({"copy.xlsx": data})
    assert rows_of(course.exams.get(name="Copy"), "xlsx") == rows_of(exam, "xlsx")
    gradebook = read(Source("back.csv", api.points_file(exam, "canvas")))
    assert gradebook.assignments == (("Quiz", 5, (2.5,)),)


def test_xlsx_has_typed_cells_for_a_french_excel(course, load):
    load(quiz="student,Q1\nOut of,2\n007,1.33\n")
    assert rows_of(course.exams.get(), "xlsx")[2] == ["007", "", "", 1.33, 1.33]


def test_a_zero_and_an_absence_differ_everywhere(course, load):
    load(quiz="student,Q1\nzero,0\naway,\n", map="question,concept,max\nQ1,Stacks,2\n")
    exam, evidence = course.exams.get(), api.evidence_of(course).evidence
    assert infer(evidence, Settings()).zones[:, 0].tolist() == [Zone.VNS, Zone.NONE]
    assert [row[-2:] for row in rows_of(exam, "xlsx")[2:]] == [[0, 0], ["", ""]]
    assert rows_of(exam, "moodle") == [["Full name", "ID number", "Quiz"], ["", "zero", "0.0"]]


def test_a_workbook_named_csv_is_read(course, upload):
    file = io.BytesIO()
    write_xlsx(pd.DataFrame({"student": ["007"], "Q1": [1]}), file)
    upload({"quiz.csv": file.getvalue()})
    assert stored(course) == {("007", "Q1"): (1, "")}


def test_only_a_fully_marked_student_has_a_total(course, upload):
    upload({"quiz.csv": export("canvas-classic"), "book.csv": export("canvas-gradebook")})
    exam = course.exams.get()
    assert rows_of(exam, "canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz"],
        ["Points Possible", "", "", "", "", "5.0"],
        ["Ames, Ida", "501", "0429", "ida", "Lab 1", "2.5"],
    ]
    assert [row[-1] for row in rows_of(exam, "canvas", drawn=True)[1:]] == ["5.0", "2.5", "0.0"]
    question = exam.questions.get(name="Q2")
    api.store_marks(
        course, {(course.students.get(code="0430").pk, question.pk): api.Mark(None, "x")}
    )
    assert len(rows_of(exam, "canvas", drawn=True)) == 3
    update_questions(course, {question: {"voided": True}})
    assert [row[-1] for row in rows_of(exam, "canvas")[1:]] == ["2.0", "2.0", "0.0"]


def test_points_and_records_are_the_instructors_alone(course, load, client_of, grader, outsider):
    load("marks.csv", "map.csv")
    for name, pk in [("points", course.exams.get().pk), ("student", course.students.first().pk)]:
        url = reverse(f"responses:{name}", args=[course.pk, pk])
        assert [client_of(user).get(url).status_code for user in (grader, outsider)] == [403, 404]


def test_editing_and_merging_students(course, load, client_of, instructor):
    load(one="student,A\n0429,1\n0430,0\n", two="email,name,B\nida@example.edu,Ida,0\n")
    client = client_of(instructor)

    def post(code, **data):
        url = reverse("responses:student", args=[course.pk, course.students.get(code=code).pk])
        return client.post(url, data).content.decode()

    assert "belongs to Ida" in post("0429", **{"id-0": "0429", "email-1": "IDA@example.edu"})
    assert "at least one identifier" in post("0429", name="Ida")
    assert "have an answer to A of One" in post("0429", other="0430")
    assert "Choose another" in post("0429", other="0429")
    post("0429", other="ida@example.edu")
    post("0430", name="Noé", **{"id-0": "0431"})
    assert stored(course) == {
        ("0429", "A"): (1, ""),
        ("0429", "B"): (0, ""),
        ("0431", "A"): (0, ""),
    }
    load(three="email,C\nida@example.edu,1\n")
    assert dict(course.students.values_list("code", "name")) == {"0429": "Ida", "0431": "Noé"}


def test_the_reference_marks_against_their_roster(course, upload, shared):
    names = "roster_cp1252.csv", "marks_after_excel.csv"
    files = {name: (shared / "files" / "made" / name).read_bytes() for name in names}
    with pytest.raises(InputError, match="456 and 00456"):
        upload(files, {"answer:twice:123": "2"})
    upload(files, {"answer:twice:123": "2", "choice:near": "same"})
    assert stored(course) == {("00123", "Q1"): (1, ""), ("00456", "Q1"): (0, "")}


@pytest.mark.browser
def test_from_a_rubric_to_a_gradebook_in_the_browser(course, instructor, page_of, seen):
    page = page_of(instructor)
    page.goto(reverse("responses:uploads", args=[course.pk]))
    files = {"quiz.zip": evaluations(), "bubbles.csv": export("zipgrade").encode()}
    page.locator("[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    page.get_by_label("in another order").check()
    page.get_by_label("Going through version B").fill("3, 1")
    page.get_by_label("Going through version B").press("Tab")
    expect(page.locator(".decision.warning")).to_have_count(1)
    page.get_by_label("a tick on “Pops the newest”").select_option("Shown")
    page.get_by_label("a tick on “Wrong end”").select_option("Not shown")
    page.get_by_label("Which skill is “Wrong end”").fill("Queues")
    page.get_by_role("button", name="Update the preview").click()
    expect(page.get_by_text("2 tags, all new.")).to_be_visible()
    page.get_by_role("button", name="Import 2 files").click()
    expect(page.get_by_text("Imported quiz.zip, bubbles.csv.")).to_be_visible()
    assert seen()["tags"] == [("0429", "Queues", False), ("0429", "Stacks", True)]

    page.goto(reverse("exams:exam", args=[course.pk, course.exams.get(name="Quiz").pk]))
    page.get_by_role("link", name="Download points").click()
    expect(page.get_by_text("1 student has a total")).to_be_visible()
    page.get_by_label("Students were given different questions").check()
    expect(page.get_by_text("2 students have a total")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download for Moodle").click()
    assert download.value.path().read_text(encoding="utf-8").endswith("noe@example.edu,0.0\n")
