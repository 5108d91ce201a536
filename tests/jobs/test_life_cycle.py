import pytest
from django.db import OperationalError, connection

from knowzones import InputError
from knowzones.apps.courses.api import Course
from knowzones.apps.jobs import api as jobs
from knowzones.apps.jobs import sweeping
from knowzones.apps.jobs.api import Job, State
from knowzones.apps.jobs.running import CRASHED

pytestmark = pytest.mark.django_db


def run(job):
    jobs.run(job.pk, heartbeat=False)
    job.refresh_from_db()
    return job


def save_course(job, name):
    return Course.objects.create(name=name).name


def killed(job, progress):
    raise SystemExit


def test_a_message_delivered_twice_runs_once(kind):
    job = jobs.submit(kind(lambda job, _: job.params["name"], store=save_course), {"name": "A"})
    run(run(job))
    assert (job.state, job.result, job.share_done) == (State.DONE, "A", 1)
    assert Course.objects.count() == 1


def test_bad_input_is_the_error_and_nothing_is_half_saved(kind):
    def store(job, outcome):
        save_course(job, "half")
        raise InputError("7 is too high", file="marks.csv")

    job = run(jobs.submit(kind(store=store)))
    assert (job.state, job.error) == (State.FAILED, "marks.csv: 7 is too high")
    assert not Course.objects.exists()


def test_a_crash_is_logged_and_not_shown(kind, caplog):
    job = run(jobs.submit(kind(lambda job, progress: 1 / 0)))
    assert (job.state, job.error) == (State.FAILED, CRASHED)
    assert "ZeroDivisionError" in caplog.text


def test_faulty_sql_is_a_crash(kind):
    job = jobs.submit(kind(store=lambda *_: connection.cursor().execute("SELECT missing")))
    assert run(job).error == CRASHED


def test_a_job_that_lost_the_database_is_tried_again(kind, sweep_later):
    def work(job, progress):
        if job.attempt == 1:
            raise OperationalError("the server closed the connection")

    job = jobs.submit(kind(work))
    with pytest.raises(OperationalError):
        run(job)
    sweep_later()
    assert run(job).state == State.DONE


def test_a_cancelled_job_never_starts(kind):
    job = jobs.submit(kind(killed))
    jobs.cancel(job)
    assert (run(job).state, job.attempt) == (State.CANCELLED, 0)


def test_a_job_cancelled_at_the_last_moment_stores_nothing(kind):
    job = run(jobs.submit(kind(lambda job, _: jobs.cancel(job) or "late", store=save_course)))
    assert job.state == State.CANCELLED
    assert not Course.objects.exists()


def test_cancelling_an_ended_job_changes_nothing(kind):
    job = run(jobs.submit(kind()))
    jobs.cancel(job)
    assert (run(job).state, job.cancel_requested) == (State.DONE, False)


def test_a_superseded_attempt_neither_stores_nor_ends_the_job(kind, sweep_later):
    def work(job, progress):
        if job.attempt == 1:
            sweep_later()
            with pytest.raises(SystemExit):
                jobs.run(job.pk, heartbeat=False)
            return "stale"
        raise SystemExit  # Leaves the row as a second worker at work would.

    job = run(jobs.submit(kind(work, store=save_course)))
    assert (job.state, job.attempt) == (State.RUNNING, 2)
    assert not Course.objects.exists()


def test_the_sweeper_spares_the_living_and_gives_up_on_a_job_that_kills(kind, sweep_later):
    job = jobs.submit(kind(killed))
    for _ in range(sweeping.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            run(job)
        sweeping.sweep()
        assert run(job).state == State.RUNNING
        sweep_later()
    assert (run(job).state, job.error) == (State.FAILED, sweeping.GAVE_UP)


@pytest.mark.parametrize("then", [jobs.cancel, lambda job: jobs.submit(job.kind, key=job.key)])
def test_a_lost_job_is_dropped_if_cancelled_or_replaced(then, kind, sweep_later):
    job = jobs.submit(kind(killed), key="course 1")
    with pytest.raises(SystemExit):
        run(job)
    then(job)
    sweep_later()
    assert run(job).state == State.CANCELLED


def test_only_queued_jobs_with_one_key_coalesce(kind, django_assert_num_queries):
    name = kind(lambda job, progress: jobs.submit(job.kind, key="a").pk)
    job = jobs.submit(name, key="a")
    with django_assert_num_queries(1):
        assert jobs.submit(name, key="a") == job
    assert len({job, jobs.submit(name, key="b"), jobs.submit(name), jobs.submit(name)}) == 4
    assert Job.objects.get(key="a", state=State.QUEUED, pk=run(job).result) != job
