import io

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from knowzones.apps.courses.api import Course
from knowzones.apps.jobs import api as jobs
from knowzones.apps.responses.api import import_files
from tests.rest.filled import LOG, OPERATIONS, address, picture


@pytest.fixture
def at(course):
    return f"courses/{course.pk}/"


def file(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def test_queries_do_not_grow_with_the_page(ids, teacher):
    teacher.read("me/")
    for operation in (each for each in OPERATIONS if each.lists and "candidates" not in each.path):
        path, counts = address(operation, ids), []
        teacher.read(path)
        for size in (1, 100):
            with CaptureQueriesContext(connection) as queries:
                page = teacher.read(f"{path}?page_size={size}")
            counts.append(len(queries))
            assert len(page["results"]) == min(size, page["count"]) > 0, path
        # Tags take two queries, which a page with no tagged answer does without.
        assert counts[1] - counts[0] <= 2 * (operation.act.__name__ == "list_answers"), path


def test_queries_do_not_grow_with_the_class(ids, teacher, course, instructor, run_jobs):
    def counts():
        found = {}
        for operation in OPERATIONS:
            if operation.method == "GET" and "course_id" in operation.path:
                path = address(operation, ids)
                teacher.send("GET", path).getvalue()
                with CaptureQueriesContext(connection) as queries:
                    teacher.send("GET", path).getvalue()
                found[operation.act.__name__] = len(queries)
        return found

    before = counts()
    more = "student,Q1,Q2,Q3\n" + "".join(f"T{n},1,{n % 3},0\n" for n in range(40))
    import_files(course, instructor, {"more.csv": more.encode()}, course.exams.get())
    run_jobs()
    # A few come with what is there at all, such as findings that are out of date.
    assert {name: n for name, n in counts().items() if n > before[name] + 3} == {}


def test_a_running_search_lists_its_candidates(teacher):
    log = teacher.upload("data-sets/", 201, file=file("log.csv", LOG))
    asked = {"by": ["skill"], "criterion": "bic"}
    search = teacher.send("POST", f"data-sets/{log['id']}/search/", asked, 202).json()
    while (found := teacher.read(f"analyses/{search['id']}/candidates/"))["count"] < 2:
        jobs.run(jobs.Job.objects.filter(state="queued").earliest("pk").pk, heartbeat=False)
    best, second = (row["cells"]["bic"] for row in found["results"])
    assert best <= second


def test_pages_of_zones_are_the_rows_of_the_file(ids, teacher, at):
    rows, path = [], f"{at}zones/?page_size=25"
    while path:
        page = teacher.read(path)
        rows += page["results"]
        path = page["next"] and page["next"].partition("/api/v1/")[2]
    table = pd.read_csv(io.BytesIO(teacher.send("GET", f"{at}zones/file").getvalue()))
    pd.testing.assert_frame_equal(pd.DataFrame(rows)[table.columns], table)

    asked = f"student_id={ids['student_id']}&concept=ARRAYS&level=2"
    [zone] = teacher.read(f"{at}zones/?{asked}")["results"]
    assert (zone["student"], zone["concept"]) == ("S0001", "Arrays")
    reasons = teacher.read(f"{at}students/{ids['student_id']}/reasons/")["results"]
    [reason] = [each for each in reasons if (each["concept"], each["level"]) == ("Arrays", 2)]
    assert (reason["zone"], reason["probability"]) == (zone["zone"], zone["probability"])
    assert reason["evidence"]


def test_a_save_on_an_old_revision_is_a_conflict(ids, teacher, at):
    answer, question = f"{at}answers/{ids['answer_id']}/", f"{at}questions/{ids['question_id']}/"
    read = teacher.read(answer)

    def save(revision, points, status):
        body = {
            "answers": [{"id": read["id"], "revision": revision}],
            "question_revision": teacher.read(question)["revision"],
            "tags": [{"concept_id": ids["concept_id"], "level": 2, "shown": False}],
            "points": points,
        }
        return teacher.send("POST", f"{question}saves/", body, status).json()

    [saved] = save(read["revision"], 0.5, 200)["answers"]
    assert save(read["revision"], 2, 409)["revisions"] == {str(read["id"]): saved["revision"]}
    now = teacher.read(answer)
    assert (now["points"], now["revision"]) == (0.5, saved["revision"])
    assert [tag["shown"] for tag in now["versions"][0]["tags"]] == [False]
    assert save(saved["revision"], 3, 400)["cause"] == "The points must be between 0 and 2."
    save(saved["revision"], 2, 200)
    assert teacher.read(answer)["points"] == 2


def test_an_upload_is_asked_about_applied_and_undone(teacher, at):
    preview = teacher.upload(f"{at}batches/", 201, files=[file("quiz.csv", "student,Q1\na,7\n")])
    batch, [shown] = f"{at}batches/{preview['batch']}/", preview["files"]
    assert teacher.send("POST", f"{batch}apply/", status=400).json() == preview["obstacle"]

    def reply(maximum):
        body = {"upload": shown["upload"], "replies": {shown["decisions"][0]["reply"]: maximum}}
        return teacher.send("POST", f"{batch}replies/", body, 200).json()

    fault = reply("5")["obstacle"]
    assert (fault["file"], "row 2" in fault["place"], "7" in fault["cause"]) == ("quiz.csv", 1, 1)
    ready = reply("10")
    assert ready["obstacle"] is None
    teacher.send("POST", f"{batch}apply/", {"digest": "of another preview"}, 409)
    for _ in range(2):
        teacher.send("POST", f"{batch}apply/", {"digest": ready["digest"]}, 200)
    [exam] = teacher.read(f"{at}exams/")["results"]
    assert teacher.read(f"{at}exams/{exam['id']}/points/")["results"][0]["total"] == 7
    teacher.send("DELETE", f"{at}uploads/{shown['upload']}/", status=400)
    teacher.send("POST", f"{at}uploads/{shown['upload']}/undo/", status=200)
    assert teacher.read(f"{at}answers/")["count"] == 0


def test_editing_the_graph(teacher, at):
    def links():
        return [(k["prerequisite"], k["concept"]) for k in teacher.read(f"{at}links/")["results"]]

    teacher.send("POST", f"{at}links/", {"prerequisite": "A", "concept": "B"}, 200)
    back = {"prerequisite": "B", "concept": "A"}
    ways = teacher.send("POST", f"{at}links/", back, 400).json()["drop"]
    drop = [value for value, words in ways.items() if words == "B needs A"]
    edit = teacher.send("POST", f"{at}links/", back | {"drop": drop}, 200).json()
    assert links() == [("B", "A")]
    teacher.send("POST", f"{at}graph/undo/", {"edit": edit["id"]}, 204)
    teacher.send("POST", f"{at}graph/undo/", {"edit": edit["id"]}, 409)
    teacher.send("POST", f"{at}graph/redo/", {"edit": edit["id"]}, 204)
    assert links() == [("B", "A")]
    teacher.send("POST", f"{at}graph/redo/", {"edit": edit["id"]}, 409)
    teacher.send("POST", f"{at}graph/undo/", {"edit": edit["id"]}, 204)

    new = teacher.send("POST", f"{at}concepts/", {"name": "C", "description": "Third"}).json()
    renamed = teacher.send("PATCH", f"{at}concepts/{new['id']}/", {"name": "D"}).json()
    assert renamed == new | {"name": "D"}
    first = teacher.read(f"{at}concepts/")["results"][0]
    teacher.send("POST", f"{at}concepts/{first['id']}/merge/", {"into": "D"}, 200)
    assert links() == [("D", "B")]

    outline = {"outline": "# Basics\n- D\n", "base": teacher.read(f"{at}syllabus/")["base"]}
    teacher.send("PUT", f"{at}syllabus/", outline, 200)
    teacher.send("PUT", f"{at}syllabus/", outline, 409)
    assert teacher.read(f"{at}syllabus/")["chapters"] == {"D": "Basics"}
    assert b"D,B,2" in teacher.send("GET", f"{at}graph/file?format=csv").getvalue()


def test_from_a_typed_question_and_a_scan_to_a_card(ids, teacher, at, run_jobs):
    exam = f"{at}exams/{teacher.send('POST', f'{at}exams/', {'name': 'Final'}).json()['id']}/"
    drawn = teacher.upload(f"{at}images/", 201, file=file("a.gif", picture("GIF")))["address"]
    typed = {"name": "F1", "text": f"![]({drawn}) **Why?**<script>x</script>", "maximum": 4}
    question = teacher.send("POST", f"{exam}questions/", typed, 201).json()["question"]
    assert drawn in question["text"]
    assert "<script>" not in question["text"]
    path = f"{at}questions/{question['id']}/"
    mapped = teacher.send("PUT", f"{path}skills/", {"skills": [{"concept": "loops"}]}).json()
    assert [(skill["concept"], skill["level"]) for skill in mapped["skills"]] == [("Loops", 2)]
    teacher.send("PATCH", path, {"position": 3, "pass_share": 2}, 400)

    sent = teacher.upload(f"{exam}scans/", 202, file=file("a.pdf", picture("PDF")), pages_each=1)
    run_jobs()
    scan = teacher.read(f"jobs/{sent['job']}/")["result"].removeprefix("/api/v1/")
    [paper] = teacher.read(f"{scan}papers/")["results"]
    teacher.send("PATCH", f"{at}papers/{paper['id']}/", {"student": ids["student_id"]}, 200)
    placed = {"placements": [{"question": question["id"], "pages": [1]}]}
    assert teacher.send("PUT", f"{scan}placements/", placed).json().items() >= placed.items()
    assert teacher.send("POST", f"{scan}apply/").json() == {"answers": 1}
    [card] = teacher.send("POST", f"{path}deal/", {"sitting": ids["sitting"]}).json()["cards"]
    assert (card["pages"], card["names"]) == (paper["pages"], ["Pupil 1 (S0001)"])

    plan = teacher.read(f"{path}plan/") | {"graders": [ids["member_id"]], "sample_percent": 10}
    assert teacher.send("PUT", f"{path}plan/", plan, 200).json() == plan


def test_an_invitation_admits_one_person(teacher, caller, outsider, at):
    link = teacher.send("POST", f"{at}invitations/", {"role": "grader"}, 201).json()
    guest = caller(outsider)
    assert guest.send("POST", "join/", link, 200).json()["role"] == "grader"
    guest.send("POST", "join/", link, 404)


def test_a_fit_is_cancelled_or_finished(teacher, run_jobs):
    log = teacher.upload("data-sets/", 201, file=file("log.csv", LOG.replace("skill", "what")))
    path = f"data-sets/{log['id']}/"
    teacher.send("POST", f"{path}trace/", status=400)
    assert teacher.send("PATCH", path, {"columns": {"skill": "what"}}).json()["ready"]
    stopped, kept = (teacher.send("POST", f"{path}trace/", status=202).json() for _ in range(2))
    assert teacher.send("POST", f"jobs/{stopped['job']}/cancel/").json()["state"] == "cancelled"
    run_jobs()
    assert teacher.read(f"jobs/{kept['job']}/")["result"] == f"/api/v1/analyses/{kept['id']}/"
    assert teacher.read(f"analyses/{kept['id']}/tables/parameters/")["count"] >= 8
    assert teacher.read(f"analyses/{stopped['id']}/")["files"] == []


def test_simulate_and_compare_are_jobs(ids, teacher, run_jobs):
    def rows(path, body, table):
        job = teacher.send("POST", path, body, 202).json()["job"]
        run_jobs()
        run = teacher.read(f"jobs/{job}/")["result"].removeprefix("/api/v1/")
        return [row["cells"] for row in teacher.read(f"{run}tables/{table}/")["results"]]

    model = f"models/{ids['model_id']}/"
    [only] = rows(f"{model}simulate/", {"runs": 50, "off": ["take-tea"]}, "outcomes")
    assert (only["outcome"], only["count"]) == ("coffee", 50)
    compared = rows(f"studies/{ids['study_id']}/compare/", {}, "comparison")
    assert {row["model"] for row in compared} == {"A", "B"}
    read = {"based_on": teacher.read(model)["revision"]}
    broken = teacher.send("PATCH", model, read | {"text": "("}, 200).json()
    assert broken["fault"]["place"] == "line 1"
    teacher.send("PATCH", model, read | {"text": "stale"}, 409)
    assert teacher.read(model)["text"] == "("


@pytest.mark.parametrize(
    ("path", "body", "place", "cause"),
    [
        ("", rb'{"name": "a\u0000"}', "", "null character"),
        ("", rb'{"\ud800": 1}', "", "Unicode"),
        ("", b"[" * 100_000, "", "not usable JSON"),
        ("", b"[]", "", "Expected a dictionary"),
        ("", b'{"nmae": "a"}', "nmae", "no such field"),
        ("method/", b'{"error": NaN}', "", "not usable JSON"),
        ("method/", b'{"error": 1e999}', "", "not usable JSON"),
        ("method/", b'{"error": "nan"}', "error", "valid number"),
        ("method/", b'{"error": 1' + b"0" * 400 + b"}", "error", "too large"),
        ("method/", b'{"prior": 2}', "", "from 0 to 1"),
        ("?x=%00", b"{}", "x", "no such field"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named_and_changes_nothing(teacher, at, path, body, place, cause):
    fault = teacher.send("PATCH", at + path, body, 400).json()
    assert (fault["file"], fault["place"]) == ("", place)
    assert cause in fault["cause"]
    assert Course.objects.values_list("name", "revision").get() == ("Algorithms", 0)


def test_an_address_that_names_nothing_gets_json(teacher):
    for path in ("courses", f"courses/{10**30}/", f"courses/{10**17}/"):
        assert teacher.send("GET", path, status=404).json()["cause"]
