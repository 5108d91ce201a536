import pytest

from knowzones import InputError
from knowzones.apps.jobs import api as jobs
from knowzones.apps.jobs.api import FanOut, State

pytestmark = pytest.mark.django_db


def square(job, progress):
    if job.params["n"] < 0:
        raise InputError("a negative number")
    return job.params["n"] ** 2


def square_repeatedly(job, progress):
    done = job.checkpoint or 0
    numbers = jobs.results_of_children(job) if done else job.params["numbers"]
    if done == job.params["rounds"]:
        return numbers
    return FanOut("square", [{"n": n} for n in numbers], checkpoint=done + 1, until=0.8)


@pytest.fixture
def submit(kind):
    kind(square, "square")
    name = kind(square_repeatedly)
    return lambda numbers, rounds=1, **options: jobs.submit(
        name, {"numbers": numbers, "rounds": rounds}, **options
    )


@pytest.mark.parametrize(("numbers", "result"), [([3, 2], [3**16, 2**16]), ([], [])])
def test_each_round_gets_the_last_rounds_results_in_order(numbers, result, submit, run_jobs):
    job = submit(numbers, rounds=4)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.result) == (State.DONE, result)


def test_children_move_their_parents_bar(submit):
    job = submit([1, 2, 3, 4])
    jobs.run(job.pk, heartbeat=False)
    jobs.run(job.children.first().pk, heartbeat=False)
    job.refresh_from_db()
    assert (job.state, job.share_done) == (State.WAITING, 0.2)


def test_a_childs_error_becomes_its_parents(submit, run_jobs):
    job = submit([1, -1])
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.error) == (State.FAILED, "a negative number")


def test_cancelling_reaches_grandchildren(submit, kind):
    job = jobs.submit(kind(lambda *_: FanOut("test", [{"numbers": [2], "rounds": 1}]), "outer"))
    jobs.run(job.pk, heartbeat=False)
    jobs.run(job.children.get().pk, heartbeat=False)
    jobs.cancel(job)
    assert list(jobs.Job.objects.values_list("state", flat=True)) == [State.CANCELLED] * 3


def test_the_sweeper_resumes_a_parent_that_nobody_told(submit, sweep_later):
    job = submit([2])
    jobs.run(job.pk, heartbeat=False)
    job.children.update(state=State.DONE)
    sweep_later()
    job.refresh_from_db()
    assert job.state == State.QUEUED


def test_a_resumed_job_does_not_swallow_a_later_change(submit):
    job = submit([2], key="a")
    jobs.run(job.pk, heartbeat=False)
    jobs.run(job.children.get().pk, heartbeat=False)
    assert submit([2], key="a") != job
