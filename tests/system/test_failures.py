"""The production commands, and what they keep through crashes."""

import json
import os
import signal
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from redis import Redis

from tests.system.server import DRILLS, eventually
from tests.system.stack import AVAILABLE, PUBLIC_HOST, composed

pytestmark = [
    pytest.mark.system,
    pytest.mark.skipif(not AVAILABLE, reason="no PostgreSQL or Redis"),
]

PREPARE = """
from knowzones.apps.demo.api import create_demo
create_demo(User.objects.create_user("ada@example.edu", "Ada", "plum lantern river"))
"""
SEARCH = """
from knowzones.apps.comparisons import api
from knowzones.engine.tracing.settings import SearchSettings
log = DataSet.objects.first() or api.add_example_log(User.objects.get())
api.start_analysis(log, SearchSettings(by=["skill", "school"], strategy="uniform"))
"""
SAME_ZONES = """
from knowzones.apps.inference import api
from knowzones.apps.inference.archive import unpack
course = Course.objects.get()
status, fresh = api.status_of(course), unpack(api.compute(course.pk).run.archive).assessment
assert status.state == "current", status.state
assert (status.result.assessment.zones == fresh.zones).all()
"""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with composed(
        tmp_path_factory.mktemp("stack"),
        KNOWZONES_JOB_LEASE_SECONDS="6",
        **DRILLS,
    ) as stack:
        stack.start_app()
        run(stack, PREPARE)
        yield stack


def run(stack, code):
    done = stack.knowzones("manage", "shell", "--command", code)
    assert done.returncode == 0, done.stderr


def proxied(stack, path, form=None, cookies=None, **headers):
    """A request as the TLS proxy passes it on."""
    headers = {"Host": PUBLIC_HOST, "Origin": f"https://{PUBLIC_HOST}"} | headers
    with requests.Session() as session:
        session.trust_env = False
        return session.request(
            "POST" if form else "GET",
            stack.url + path,
            data=form and form | {"csrfmiddlewaretoken": "a" * 32},
            cookies={"csrftoken": "a" * 32} | (cookies or {}),
            headers=headers,
            allow_redirects=False,
            timeout=60,
        )


def sign_in(stack, password="plum lantern river", **headers):
    form = {"username": "ada@example.edu", "password": password}
    return proxied(stack, "/sign-in/", form, **headers)


def test_the_services_are_healthy_and_safe_behind_a_proxy(stack):
    assert stack.healthy("sweeper")
    done = stack.knowzones("manage", "check", "--deploy", "--fail-level", "WARNING")
    assert done.returncode == 0, done.stderr
    signed_in = sign_in(stack)
    assert all(cookie.secure for cookie in signed_in.cookies)
    assert "max-age=31536000" in signed_in.headers["Strict-Transport-Security"]
    plain = proxied(stack, "/", **{"X-Forwarded-Proto": "http"})
    assert plain.headers["Location"] == f"https://{PUBLIC_HOST}/"
    assert proxied(stack, "/", Host="other.example.edu").status_code == 400

    # Only the last address is the proxy's word.
    guesses = [
        sign_in(stack, "no", **{"X-Forwarded-For": f"10.0.0.{n}, 192.0.2.1"}) for n in "123456"
    ]
    assert ["Too many" in guess.text for guess in guesses] == [False] * 5 + [True]
    assert sign_in(stack, **{"X-Forwarded-For": "192.0.2.2"}).status_code == 302


def keep_tagging(stack, acknowledged, stop):
    """As the workspace's outbox does: each save is sent until it is answered."""
    cookies = sign_in(stack).cookies.get_dict()
    cookies.pop("csrftoken")
    answers = stack.rows(
        "SELECT DISTINCT ON (a.id) a.id, a.revision, q.id AS question, q.revision AS seen, "
        "s.concept_id, s.level FROM responses_answer a JOIN exams_question q "
        "ON q.id = a.question_id JOIN exams_questionskill s ON s.question_id = q.id"
    )
    for answer in answers:
        shown, token = bool(answer["id"] % 2), str(uuid.uuid4())
        save = {
            "token": token,
            "questionRevision": answer["seen"],
            "revisions": {answer["id"]: answer["revision"]},
            "tags": {f"{answer['concept_id']}:{answer['level']}": [shown, ""]},
        }
        path = f"/courses/1/grading/saves/{answer['question']}/"
        while not stop.wait(0.1):
            try:
                reply = proxied(stack, path, {"grader": 1, "save": json.dumps(save)}, cookies)
            except requests.RequestException:
                continue
            if reply.status_code < 500:
                assert "question" in reply.json(), reply.text
                acknowledged.append((token, answer["id"], answer["concept_id"], shown))
                break


def test_nothing_is_lost_or_done_twice(stack, tmp_path):
    def jobs(condition):
        return stack.rows(f"SELECT * FROM jobs_job WHERE {condition} ORDER BY id")

    def more_tags():
        before = len(acknowledged)
        eventually(lambda: len(acknowledged) >= before + 3 or tagging.done())
        assert not tagging.done(), tagging.result()

    def restart(name):
        stack.kill(name)
        assert not stack.healthy("web")
        stack.up(name)
        eventually(lambda: stack.healthy("web"), every=0.5)
        more_tags()

    run(stack, SEARCH)
    [first] = eventually(lambda: jobs("kind = 'search' AND ended_at IS NOT NULL"), 300, every=0.5)

    # These occupy both workers until the gate opens, so the search is under way at every crash.
    gate, acknowledged, stop = tmp_path / "gate", [], threading.Event()
    parts = [{"gate": str(gate), "value": value} for value in (1, 20, 300)]
    total = stack.evaluate(f"jobs.submit('add up', {{'parts': {parts}}}).pk")
    held = eventually(lambda: jobs("kind = 'hold' AND state = 'running' AND step != ''"))[0]
    run(stack, SEARCH)
    with ThreadPoolExecutor(1) as pool:
        tagging = pool.submit(keep_tagging, stack, acknowledged, stop)
        try:
            more_tags()
            os.kill(int(held["step"]), signal.SIGKILL)
            restart("web")
            with Redis.from_url(stack.environment["REDIS_URL"]) as redis:
                redis.flushall()
            restart("redis")
            restart("postgres")
            run(
                stack,
                "from knowzones.apps.jobs.broker import *; announce([*Job.objects.all()] * 2)",
            )
            gate.touch()
            eventually(
                lambda: (
                    jobs("kind = 'candidate'") or not jobs("kind = 'search' AND ended_at IS NULL")
                ),
                120,
            )
            for name in ("research", "zones"):
                stack.kill(name)
                stack.up(name)
            more_tags()
        finally:
            stop.set()
    eventually(lambda: not jobs("ended_at IS NULL"), 240, every=0.5)

    stored = stack.rows(
        "SELECT g.token::text, j.answer_id, t.concept_id, t.shown FROM grading_grade g "
        "JOIN responses_judgement j ON j.id = g.judgement_id AND j.current "
        "JOIN responses_tag t ON t.judgement_id = j.id"
    )
    stored = [tuple(row.values()) for row in stored]
    assert set(acknowledged) <= set(stored)
    assert len(stored) == len(set(stored))
    # A lost refresh of the zones gives way to the one that is queued.
    assert not jobs("state != 'done' AND NOT (kind = 'zones' AND state = 'cancelled')")
    assert jobs(f"id = {total}")[0]["result"] == 321
    assert jobs(f"id = {held['id']}")[0]["attempt"] > 1
    assert jobs(f"id = {first['id']}") == [first]  # Its message came again, and changed nothing.
    calm, disturbed = stack.rows("SELECT result, headline FROM comparisons_analysis ORDER BY id")
    assert calm["result"]
    assert disturbed == calm
    run(stack, SAME_ZONES)
    assert "Sim Student" not in stack.output
