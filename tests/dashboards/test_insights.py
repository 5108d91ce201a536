import csv
import io
from datetime import date

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from python_calamine import CalamineWorkbook

from knowzones.apps.dashboards.api import CLASS_TABLES, ShareLink, share_reports
from knowzones.apps.exams.api import set_skills
from knowzones.engine.zones.vocabulary import Skill

SWAPPING = "?concept=Swapping&level=2"
PAGES = ["", "gaps/", "breakdown/", "map/", "change/", f"skill/{SWAPPING}", "reports/"]


@pytest.fixture
def base(course):
    return f"/courses/{course.pk}/class/"


@pytest.fixture
def teacher(client_of, instructor):
    return client_of(instructor)


@pytest.fixture
def rows(teacher, base):
    return lambda path: list(
        csv.reader(teacher.get(base + path).getvalue().decode("utf-8-sig").splitlines())
    )[1:]


def test_the_tables_say_what_can_be_worked_out_by_hand(small, rows):
    (topic,) = rows("reteach.csv")
    assert (topic[1], topic[4], topic[-1]) == ("Swapping", "2", "002; 004")
    assert [row[3] for row in rows("groups.csv")] == ["Ben", "Di"]
    assert rows("by-level.csv")[0][:5] == ["L2 Understand", "VKS", "3", "0.25", "0.9"]
    assert rows(f"skill/questions.csv{SWAPPING}") == [["Midterm", "Q1", "", "1", "2"]]
    assert [row[3] for row in rows(f"skill/students.csv{SWAPPING}")] == ["VKS", "VNS", "VNS"]
    steps = {row[4]: row[0] for row in rows(f"{small.students['Ben'].pk}/zones.csv")}
    assert [steps[n] for n in "1234"] == ["Arrays", "Swapping", "Selection sort", "Heap sort"]


def test_a_skill_above_understand_shows_its_question_and_what_needs_its_concept(
    small, course, teacher, base, run_jobs
):
    course.exams.get().questions.filter(name="Q1").update(text="<p>Swap <b>a</b> &lt; b.</p>")
    set_skills(course, {small.questions["Q1"]: [Skill("Swapping", 3)]})
    run_jobs()
    page = teacher.get(f"{base}skill/?concept=Swapping&level=3")
    assert "Swap a &lt; b." in page.text
    later = page.context["report"].needing_the_concept
    assert [each.skill for each in later] == [Skill("Selection sort")]


def test_a_second_exam_closes_a_gap(small, course, teacher, base, run_jobs):
    assert "One exam so far" in teacher.get(f"{base}change/").text
    final = course.exams.create(name="Final", date=date(2026, 6, 1))
    small.questions["F"] = final.questions.create(name="F", maximum=5)
    set_skills(course, {small.questions["F"]: [Skill("Swapping")]})
    small.mark("Di", F=5)
    run_jobs()
    move = teacher.get(f"{base}change/").context["moves"][0]
    assert (move.skill, move.known, move.closed) == (Skill("Swapping"), ("33%", "67%"), 1)


def test_every_table_downloads_both_ways_and_a_formula_stays_text(
    small, course, teacher, base, rows
):
    course.students.filter(name="Ben").update(name="=1+1")
    sheets = {}
    for name in CLASS_TABLES:
        book = CalamineWorkbook.from_filelike(
            io.BytesIO(teacher.get(f"{base}{name}.xlsx").getvalue())
        )
        sheets[name] = book.get_sheet_by_name("Sheet1", load_merged_cells=False).to_python()[1:]
        assert len(sheets[name]) == len(rows(f"{name}.csv")) > 0
    assert (sheets["groups"][0][2:4], rows("groups.csv")[0][3]) == (["002", "=1+1"], "'=1+1")
    assert teacher.get(f"{base}grid.pdf").status_code == 404


def test_pages_work_with_no_evidence(teacher, base):
    assert {teacher.get(base + page).status_code for page in PAGES} == {200}


def test_no_page_asks_more_of_the_database_for_a_larger_class(
    small, course, teacher, base, run_jobs
):
    def queries(page):
        teacher.get(base + page)
        with CaptureQueriesContext(connection) as captured:
            assert teacher.get(base + page).status_code == 200
        return len(captured)

    ada = small.students["Ada"].pk
    pages = [*PAGES, "breakdown/?by=section", f"{ada}/", f"{ada}/report/"]
    before = list(map(queries, pages))
    for number in range(30):
        small.students[number] = course.students.create(code=f"x{number}", section=str(number))
        small.mark(number, Q1=number % 5)
    run_jobs()
    assert list(map(queries, pages)) == before


def test_a_link_shows_one_student_until_it_is_revoked(small, teacher, base):
    report = f"{base}{small.students['Ben'].pk}/report/"
    assert not teacher.post(report, {"days": 0}).context["link"]
    link = teacher.post(report, {"days": 7}).context["link"]
    assert link.split("/")[-2] not in str(ShareLink.objects.values().get())
    assert link not in teacher.get(report).text
    page = Client().get(link)
    assert "<h2>Ben</h2>" in page.text
    assert "Failed Q1" in page.text
    assert "Ada" not in page.text
    assert "/courses/" not in page.text
    teacher.post(f"{report}revoke/{ShareLink.objects.get().pk}/")
    assert Client().get(link).status_code == 404


def test_the_classes_links_expire(small, teacher, base):
    file = teacher.post(f"{base}reports/", {"days": 1}).getvalue().decode()
    links = {row["name"]: row["link"] for row in csv.DictReader(file.splitlines())}
    assert "<h2>Di</h2>" in Client().get(links["Di"]).text
    assert "no marked work" in Client().get(links["Cy"]).text
    ShareLink.objects.update(expires_at=timezone.now())
    assert Client().get(links["Di"]).status_code == 404


def test_nobody_else_reads_shares_or_revokes(small, base, client_of, instructor, grader, outsider):
    ada = small.students["Ada"]
    (link,) = share_reports([ada], days=1, by=instructor)
    own = [f"{ada.pk}/report/", f"{ada.pk}/zones.csv"]
    for page in (*PAGES, *own, "grid.csv", f"skill/students.csv{SWAPPING}", "reports/revoke/"):
        assert client_of(grader).post(base + page).status_code == 403
        assert client_of(outsider).post(base + page).status_code == 404
    theirs = f"/courses/{outsider.memberships.get().course_id}/class/"
    assert {client_of(outsider).get(theirs + page).status_code for page in own} == {404}
    client_of(outsider).post(f"{theirs}{ada.pk}/report/revoke/{ShareLink.objects.get().pk}/")
    assert Client().get(link).status_code == 200
