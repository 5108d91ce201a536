"""Every operation as each kind of caller. What a role may do is listed here, not derived."""

from django.db import transaction
from django.test import Client

from knowzones.apps.courses.api import User
from knowzones.apps.dashboards.api import ShareLink
from knowzones.apps.exams.api import Question
from knowzones.apps.grading import api as grading
from knowzones.apps.graphs.models import Edit
from tests.rest.filled import OPERATIONS, address, fill

ANY_MEMBER = {
    *("read_course", "list_members", "list_concepts", "read_concept", "list_links"),
    *("list_relations", "read_syllabus", "export_graph"),
}
GRADERS = ANY_MEMBER | {
    *("list_questions", "read_question", "read_image", "list_versions", "read_answer_page"),
    *("save", "deal", "end_sitting", "list_progress", "list_graders", "mark_from_keys"),
    "remove_member",  # The member in the address is this grader.
}
RESEARCHERS = ANY_MEMBER | {"read_release", "take_release"}


def statuses(client, ids):
    """Of each operation whose address names something. None of them leaves a trace."""
    found = {}
    for operation in OPERATIONS:
        if "<" in operation.path:
            with transaction.atomic():
                response = client.send(operation.method, address(operation, ids))
                found[operation.act.__name__] = response.status_code
                transaction.set_rollback(True)
    return found


def test_each_role_reaches_only_its_own(ids, caller, teacher, grader, researcher, outsider):
    assert [n for n, status in statuses(teacher, ids).items() if status in (403, 404)] == []
    assert set(statuses(caller(outsider), ids).values()) == {404}
    for user, allowed in ((grader, GRADERS), (researcher, RESEARCHERS)):
        found = statuses(caller(user), ids)
        assert {name for name, status in found.items() if status not in (403, 404)} == allowed
        assert found["list_zones"] == 403
        assert found["read_data_set"] == found["read_analysis"] == found["read_job"] == 404


def test_own_course_is_no_way_into_another(ids, caller, outsider):
    found = statuses(caller(outsider), ids | {"course_id": outsider.memberships.get().course_id})
    nested = [each.act.__name__ for each in OPERATIONS if each.path.count("<") > 1]
    # The first two stop at their empty bodies. The last ends only the caller's own claims.
    assert [name for name in nested if found[name] != 404] == ["add_files", "reply", "end_sitting"]


def test_a_body_or_query_reaches_nothing_of_another_course(ids, caller, outsider, run_jobs):
    member = outsider.memberships.get()
    grader = User.objects.create_user("other@example.edu", "Other grader")
    member.course.memberships.create(user=grader, role="grader")
    own, client = fill(member.course, outsider, grader, run_jobs), caller(outsider)
    course, question = f"courses/{own['course_id']}/", f"questions/{own['question_id']}/"
    plan = client.read(f"{course}{question}plan/")
    answer = {"id": ids["answer_id"], "revision": 1}
    placed = {"placements": [{"question": ids["question_id"], "pages": [1]}]}
    for method, path, body in [
        ("POST", f"students/{own['student_id']}/merge/", {"other": ids["student_id"]}),
        ("POST", "graph/undo/", {"edit": Edit.objects.filter(course=ids["course_id"])[0].pk}),
        ("POST", f"batches/{own['batch']}/replies/", {"upload": ids["upload_id"], "replies": {}}),
        ("PATCH", f"papers/{own['match_paper']['paper_id']}/", {"student": ids["student_id"]}),
        ("PUT", f"scans/{own['place_questions']['scan_id']}/placements/", placed),
        ("POST", f"{question}saves/", {"answers": [answer], "question_revision": 1, "tags": []}),
        ("PUT", f"{question}plan/", plan | {"graders": [ids["member_id"]]}),
        ("POST", "design/", {"name": "Draft", "question_ids": [ids["question_id"]]}),
        ("GET", f"design/?exam={ids['exam_id']}", None),
        ("GET", f"grading/graders/?question={ids['question_id']}", None),
    ]:
        refusal = client.send(method, course + path, body)
        assert refusal.status_code in (400, 404, 409), path
        assert "field" not in refusal.json()["cause"], path
    client.send("POST", f"data-sets/{own['data_set_id']}/trace/", {"test": ids["data_set_id"]}, 404)
    for path in (
        f"{course}answers/?student={ids['student_id']}",
        f"{course}questions/?exam={ids['exam_id']}",
        f"{course}zones/?student_id={ids['student_id']}",
        f"{course}shares/?student={ids['student_id']}",
        f"jobs/?course={ids['course_id']}",
        f"analyses/?data_set={ids['data_set_id']}",
        f"runs/?study={ids['study_id']}",
    ):
        assert client.read(path)["count"] == 0, path
    client.send("DELETE", f"{course}shares/?student={ids['student_id']}")
    assert ShareLink.objects.filter(pk=ids["share_id"]).exists()


def test_a_cookie_opens_nothing(ids, client_of, instructor):
    for client in (Client(), client_of(instructor)):
        for operation in OPERATIONS:
            response = client.generic(operation.method, f"/api/v1/{address(operation, ids)}")
            assert response.status_code == 401


def test_no_name_reaches_a_grader_or_researcher(ids, caller, grader, researcher):
    course = f"courses/{ids['course_id']}/"
    grading_as, researching = caller(grader), caller(researcher)
    deal = grading_as.send(
        "POST",
        f"{course}questions/{ids['question_id']}/deal/",
        {"sitting": ids["sitting"], "count": 20},
        200,
    )
    assert deal.json()["cards"]
    copy = researching.send("POST", f"{course}release/copy/", status=201)
    seen = [deal, copy, researching.send("GET", f"data-sets/{copy.json()['id']}/file", status=200)]
    for client in (grading_as, researching):
        seen += [client.send("GET", address(o, ids)) for o in OPERATIONS if o.method == "GET"]
    for text in (response.getvalue() for response in seen):
        assert b"Pupil" not in text
        assert b"S0001" not in text


def test_a_grader_sees_only_the_questions_left_to_them(ids, caller, grader):
    client, course = caller(grader), f"courses/{ids['course_id']}/"
    grading.assign(Question.objects.get(pk=ids["question_id"]), [])
    assert [q["name"] for q in client.read(f"{course}questions/")["results"]] == ["Q1", "Q3", "Q4"]
    client.send("GET", f"{course}answers/{ids['answer_id']}/history/", status=404)
    client.send("POST", f"{course}questions/{ids['question_id']}/deal/", status=404)
