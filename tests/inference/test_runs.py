import json
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from django.urls import reverse

from knowzones.apps.inference import api as inference
from knowzones.apps.inference import archive, runs
from knowzones.apps.jobs import api as jobs
from knowzones.apps.responses.api import store_tags
from knowzones.engine.zones.assessment import Settings
from knowzones.engine.zones.vocabulary import Skill, Zone
from knowzones.errors import InputError
from tests.inference.small_course import SmallCourse


@pytest.fixture
def small(course):
    return SmallCourse(course)


def zone(result, student, concept):
    assessment = result.assessment
    return assessment.zones[result.rows[student.pk], assessment.graph.index[Skill(concept)]]


def tag(small, name, shown):
    concept = small.course.concepts.get(name="Swapping")
    answer = (small.students[name].pk, small.questions["Q1"].pk)
    store_tags(small.course, {answer: {(concept.pk, 2): shown}})


def test_a_new_course_has_nothing_to_refresh(course):
    status = inference.status_of(course)
    assert (status.state, status.result) == ("current", None)


def test_many_changes_make_one_run(small, course, run_jobs):
    assert inference.status_of(course).state == "refreshing"
    assert [job.queue for job in run_jobs()] == ["zones"]
    status = inference.status_of(course)
    assert (status.state, status.run.revision) == ("current", course.revision)
    concepts = ("Arrays", "Swapping", "Selection sort", "Heap sort")
    ada = [zone(status.result, small.students["Ada"], concept) for concept in concepts]
    assert ada == [Zone.DKS, Zone.VKS, Zone.VKS, Zone.PKS]
    assert status.result.assessed.tolist() == [True, True, False, True]


def test_a_later_edit_leaves_a_run_as_it_was(small, course, run_jobs):
    run_jobs()
    first = inference.status_of(course).run
    small.mark("Ben", Q1=5)
    assert inference.status_of(course) == inference.Status("refreshing", first)
    run_jobs()
    inference.result_of.cache_clear()
    ben = small.students["Ben"]
    assert zone(inference.result_of(first.id), ben, "Swapping") == Zone.VNS
    assert zone(inference.status_of(course).result, ben, "Swapping") == Zone.VKS


def test_a_run_that_ends_late_does_not_replace_a_newer(small, course, run_jobs):
    slow = inference.compute(course.pk)
    small.mark("Ben", Q1=5)
    run_jobs()
    inference.store(slow)
    status = inference.status_of(course)
    assert status.state == "current"
    assert zone(status.result, small.students["Ben"], "Swapping") == Zone.VKS


def test_only_the_newest_runs_are_kept(small, course, run_jobs):
    revisions = []
    for points in range(5):
        small.mark("Ben", Q1=points + 1)
        run_jobs()
        revisions.append(course.revision)
    assert [run.revision for run in course.runs.all()] == revisions[:1:-1]


def test_an_archive_holds_everything_and_no_pickle(small, course, run_jobs):
    tag(small, "Ben", True)
    run_jobs()
    packed = bytes(course.runs.get().archive)
    stored = archive.unpack(packed).assessment
    fresh = runs.infer(runs.evidence_of(course).evidence)
    for name in ("students", "questions", "links", "exams"):
        assert getattr(stored.evidence, name) == getattr(fresh.evidence, name)
    np.testing.assert_array_equal(stored.evidence.points, fresh.evidence.points)
    assert stored.evidence.tags.tolist() == [(1, 0, 0, True)]
    np.testing.assert_array_equal(stored.zones, fresh.zones)
    np.testing.assert_array_equal(stored.probabilities, fresh.probabilities)
    assert json.loads(ZipFile(BytesIO(packed)).read("header.json"))["format"] == 1


def test_an_archive_from_a_later_release_is_refused(small, course, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(archive, "FORMAT", 2)
        packed = inference.compute(course.pk).run.archive
    with pytest.raises(ValueError, match="later release"):
        archive.unpack(packed)


def test_an_erased_student_is_in_no_run(small, course, run_jobs):
    tag(small, "Ben", True)
    tag(small, "Di", True)
    run_jobs()
    in_flight = inference.compute(course.pk)
    ben, di = small.students["Ben"], small.students["Di"]
    inference.erase_from_runs(course, ben.pk)
    ben.delete()
    inference.store(in_flight)
    result = inference.result_of(course.runs.get().id)
    assert result.assessment.evidence.students == ("001", "003", "004")
    assert result.assessment.evidence.tags.tolist() == [(2, 0, 0, True)]
    assert result.assessment.evidence.points[2].tolist() == [0, 5]
    assert zone(result, di, "Swapping") == Zone.VKS


def test_a_failure_is_reported_and_can_be_retried(
    small, course, run_jobs, monkeypatch, client_of, instructor
):
    def refuse(*_):
        raise InputError("out of chalk")

    with monkeypatch.context() as patch:
        patch.setattr(runs, "infer", refuse)
        run_jobs()
    assert inference.status_of(course) == inference.Status("failed", None, "out of chalk")
    client = client_of(instructor)
    assert "out of chalk" in client.get(reverse("dashboards:class", args=[course.pk])).text
    client.post(reverse("inference:refresh", args=[course.pk]))
    run_jobs()
    assert inference.status_of(course).state == "current"


def test_a_cancelled_job_or_another_release_leaves_it_stale(small, course, run_jobs):
    jobs.cancel(course.jobs.get())
    assert inference.status_of(course).state == "stale"
    inference.refresh(course)
    run_jobs()
    course.runs.update(version="0.0.1")
    assert inference.status_of(course).state == "stale"


def test_settings_change_the_probabilities(small, course, run_jobs, client_of, instructor):
    form = {"method": "published", "prior": "0,25", "error": "0.2"}
    client_of(instructor).post(reverse("inference:method", args=[course.pk]), form)
    run_jobs()
    status = inference.status_of(course)
    assert Settings(**status.run.settings) == Settings("published", 0.25, 0.2)
    swapping = status.result.assessment.graph.index[Skill("Swapping")]
    assert status.result.assessment.probabilities[0, swapping] == pytest.approx(4 / 7)


@pytest.mark.parametrize(("prior", "error"), [("2", ""), ("nan", ""), ("often", ""), ("0.5", "0")])
def test_bad_settings_are_refused(course, client_of, instructor, prior, error):
    form = {"method": "published", "prior": prior, "error": error}
    page = client_of(instructor).post(reverse("inference:method", args=[course.pk]), form)
    assert "Not saved" in page.text
    assert inference.settings_of(course) == Settings()


def test_a_run_outside_any_transaction(transactional_db, small, course, run_jobs):
    run_jobs()
    assert inference.status_of(course).state == "current"
