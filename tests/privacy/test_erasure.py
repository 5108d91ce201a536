import io
import json
from zipfile import ZipFile, is_zipfile

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from knowzones.apps.comparisons.api import DataSet
from knowzones.apps.courses.api import Student
from knowzones.apps.inference.api import status_of
from knowzones.apps.privacy import api
from knowzones.apps.responses.api import Answer, import_files, merge_students, undo_import
from knowzones.formats.layouts.results.rubric import RUBRIC_KEYS


def text_of(value):
    if not isinstance(value, bytes | memoryview):
        return str(value)
    data = bytes(value)
    if is_zipfile(io.BytesIO(data)):
        with ZipFile(io.BytesIO(data)) as archive:
            return " ".join(name + text_of(archive.read(name)) for name in archive.namelist())
    return data.replace(b"\0", b"").decode("latin-1")  # NumPy pads each character with zeros.


def tables_holding(words):
    """Search every value of every table, and inside stored archives."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            if any(words in text_of(value) for row in cursor.fetchall() for value in row):
                found.add(table)
    return found


def url(name, student):
    return reverse(f"privacy:{name}", args=[student.course_id, student.pk])


def test_nothing_of_an_erased_student_is_anywhere(filled, instructor, client_of, run_jobs):
    course, student, client = filled.course, filled.student, client_of(instructor)
    wrote = f" {student.pk} wrote"
    assert tables_holding("zyxw00") >= {
        *("courses_student", "courses_identifier", "responses_import"),
        *("scans_paper", "inference_run"),
    }
    assert tables_holding(wrote) == {"responses_answer", "responses_replacedmark"}
    classmates = list(Answer.objects.exclude(student=student).order_by("pk").values())

    refused = client.post(url("erase-student", student), {"confirm": "someone else"})
    assert "nothing was erased" in refused.text
    assert client.post(url("erase-student", student), {"confirm": student.code}).status_code == 302

    assert tables_holding("zyxw00") == tables_holding(wrote) == set()
    for model in ("scans.Page", "responses.Tag", "dashboards.ShareLink", "comparisons.Release"):
        assert apps.get_model(model).objects.count() == (model == "scans.Page")  # Nobody's page.
    assert not apps.get_model("validation.StudentStudy").objects.filter(pk=student.pk)
    assert list(DataSet.objects.all()) == [filled.data_set]
    assert list(Answer.objects.order_by("pk").values()) == classmates
    assert client.get(reverse("dashboards:class", args=[course.pk])).status_code == 200
    run_jobs()
    assert len(status_of(course).result.student_ids) == 13
    for upload in course.imports.order_by("-applied_at", "-pk"):
        undo_import(course, upload.pk)
    assert tables_holding("zyxw00") == set()
    assert api.entries_of(course).first().what == "Erase a student"


def test_a_record_that_was_merged_into_theirs_goes_too(course, instructor, run_jobs):
    files = {"marks.csv": b"student,Q1,Q2\nfirst7,1,\nsecond7,,0\n"}
    files["map.csv"] = b"question,concept,max\nQ1,Loops,1\nQ2,Loops,1\n"
    import_files(course, instructor, files)
    import_files(course, instructor, {"Lee_Ana.csv": b"student,name\nsecond7,Ana Lee\n"})
    run_jobs()
    kept, merged = course.students.order_by("code")
    merge_students(course, kept.pk, merged.pk)
    api.erase_student(course.students.get(), "first7")
    assert [tables_holding(word) for word in ("first7", "second7", "Lee")] == [set()] * 3
    run_jobs()


def test_a_reply_about_their_rows_goes_too(course, instructor):
    import_files(course, instructor, {"marks.csv": b"student,Q1\nPoints possible,1\nfirst7,1\n"})
    rubric = {f"{RUBRIC_KEYS[0]}Q1": "shown"}
    course.imports.update(options={"answers": {"twice:first7": "3", **rubric}})
    api.erase_student(course.students.get(), "first7")
    assert tables_holding("first7") == set()
    assert course.imports.get().options == {"answers": rubric}


def test_an_export_holds_all_of_one_student_and_nobody_else(filled, instructor, client_of):
    data = client_of(instructor).get(url("export-student", filled.student)).getvalue()
    archive = ZipFile(io.BytesIO(data))
    record = json.loads(archive.read("student.json"))
    assert record["student"]["name"] == filled.student.name
    assert {each["kind"] for each in record["identifiers"]} == {"id", "email"}
    first = record["answers"][0]
    assert (len(record["answers"]), first["points"], len(first["earlier"])) == (4, 2, 2)
    assert [tag["shown"] for tag in first["judgements"][0]["tags"]] == [True, True]
    assert [len(record[part]) for part in ("zones", "uploads", "share_links")] == [3, 3, 1]
    assert archive.read(record["scanned_pages"][0]["file"]) == bytes(filled.page.jpeg)
    assert "zyxw01" not in text_of(data)


def test_the_export_knows_every_table_that_hangs_on_a_student():
    def below(model):
        relations = model._meta.get_fields(include_hidden=True)
        tables = {r.related_model for r in relations if r.auto_created and not r.concrete}
        return {model.__name__}.union(*map(below, tables))

    exported = "Student Identifier Answer ReplacedMark Judgement Tag Grade Paper Page"
    assert below(Student) == {*exported.split(), "StudentStudy", "ShareLink", "Claim"}


@pytest.mark.parametrize("confirmed", [False, True])
def test_a_course_goes_wholly_and_alone(confirmed, filled, other, instructor, client_of):
    course = filled.course
    theirs = tables_holding("vuts")
    address = reverse("privacy:delete-course", args=[course.pk])
    client_of(instructor).post(address, {"confirm": course.name if confirmed else "Algebra"})
    left = tables_holding("zyxw") | tables_holding(f"course{course.pk}x")
    assert bool(left) != confirmed, left
    assert tables_holding("vuts") == theirs
    assert (api.entries_of(course).first().what == "Delete the course") == confirmed
    connection.check_constraints()
