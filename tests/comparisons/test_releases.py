import io

import pandas as pd
import pytest
from django.urls import reverse

from knowzones.apps.comparisons import api
from knowzones.apps.jobs.api import Job
from knowzones.apps.responses.api import import_files
from knowzones.engine.tracing.settings import TraceSettings

MAP = "question,concept,max\nQ1,Loops,20\nQ2,Loops,20\nQ2,Arrays,20\nQ3,Arrays,20\n"


@pytest.fixture
def marked(course, instructor):
    """Twenty students. Only those from id12 on pass Q1, and only id0 has a mark for Q3."""
    rows = (f"id{n},{n},20,{'' if n else 3}\n" for n in range(20))
    files = {"marks.csv": "student,Q1,Q2,Q3\n" + "".join(rows), "map.csv": MAP}
    import_files(course, instructor, {name: text.encode() for name, text in files.items()})
    return course


def url(name, course):
    return reverse(f"comparisons:{name}", args=[course.pk])


def released(course, instructor):
    return pd.read_csv(io.BytesIO(api.release_answers(course, instructor).data))


def test_a_release_holds_passes_under_fresh_pseudonyms(marked, instructor):
    log = released(marked, instructor)
    assert list(log) == ["student", "skill", "correct", "time", "exam", "item", "level"]
    assert list(log.student) == [f"s{n}" for n in range(1, 21) for _ in range(2)]
    assert log.groupby("skill").correct.sum().to_dict() == {"Loops": 8, "Loops~~Arrays": 20}
    # One order of the eight passes in 125,970 would come twice by chance.
    assert len({tuple(released(marked, instructor).correct) for _ in range(3)}) > 1
    assert api.Release.objects.get().counts["questions_left_out"] == 1


def test_a_student_known_by_the_exams_they_sat_is_left_out(marked, instructor):
    exam = marked.exams.create(name="Make-up for Ana", date="2030-01-01")
    marked.exams.exclude(pk=exam.pk).get().questions.filter(name="Q3").update(exam=exam)
    log = released(marked, instructor)
    assert (log.student.nunique(), log.time.nunique()) == (19, 1)


def test_only_an_instructor_releases_and_only_then_can_a_researcher_take(
    marked, instructor, researcher, grader, outsider, client_of
):
    def post(user, name):
        return client_of(user).post(url(name, marked)).status_code

    assert post(researcher, "take-release") == 404
    assert [post(user, "release-now") for user in (researcher, grader, outsider)] == [403, 403, 404]
    assert post(instructor, "release-now") == 302
    assert [post(user, "take-release") for user in (grader, outsider, researcher)] == [
        404,
        404,
        302,
    ]
    assert post(researcher, "revoke-release") == 403
    assert api.data_sets_of(researcher).get().preview["counts"]["students"] == 20
    for user in (instructor, researcher):
        assert "Released on" in client_of(user).get(url("release", marked)).text
    researcher.memberships.all().delete()
    assert not api.data_sets_of(researcher).exists()


def test_revoking_deletes_copies_and_what_came_of_them(marked, instructor, researcher, client_of):
    own = api.add_example_log(researcher)
    copy = api.take_release(researcher, api.release_answers(marked, instructor))
    api.start_analysis(copy, TraceSettings())
    client_of(instructor).post(url("revoke-release", marked))
    assert list(api.DataSet.objects.all()) == [own]
    assert not api.Analysis.objects.exists()
    assert not Job.objects.filter(kind="trace").exists()


def test_an_empty_course_has_nothing_to_release(course, instructor, client_of):
    page = client_of(instructor).post(url("release-now", course), follow=True)
    assert "nothing to release yet" in page.text
