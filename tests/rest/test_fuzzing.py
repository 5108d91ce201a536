"""Schemathesis against the test server. For a longer run set FUZZ_EXAMPLES, and FUZZ_SEED."""

import json
import os
import random
from collections import Counter, defaultdict

import requests
import schemathesis
from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks

from knowzones.apps.rest.operations import Operation

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))
SEED = int(os.environ.get("FUZZ_SEED", 0))
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
AWKWARD = [
    *("\0", "a\ud800", "", " ", "²", "9" * 5000, "nan", "=1+1", "<script>", "0001-01-01"),
    *("9999-12-31", "Sorting", "skill", "age", 0, -1, 2**31, 2**53, 2**63, 10**400, 1e308),
    *(float("nan"), float("inf"), None, [], {}),
]


def roll_back_each_call(monkeypatch):
    """So that every call meets the filled course, whatever the one before it deleted."""
    perform = Operation.perform

    def undone(*args, **named):
        with transaction.atomic():
            response = perform(*args, **named)
            if connection.vendor == "postgresql":
                connection.check_constraints()
            transaction.set_rollback(True)
        return response

    monkeypatch.setattr(Operation, "perform", undone)


def seasoned(value, real, rng, name=""):
    """With real ids, which get a call past the 404s, and some values that JSON Schema lacks."""
    if isinstance(value, dict):
        return {key: seasoned(each, real, rng, key) for key, each in value.items()}
    if isinstance(value, list):
        return [seasoned(each, real, rng, name) for each in value]
    if rng.random() < 0.15:
        return rng.choice(AWKWARD)
    return real.get(name) or real.get(f"{name}_id") or value


def test_no_server_error_and_no_reply_outside_the_schema(live_server, ids, teacher, monkeypatch):
    roll_back_each_call(monkeypatch)
    session, rng = requests.Session(), random.Random(SEED)
    session.trust_env = False
    session.headers["Connection"] = "close"  # Kept alive, each reply of this server waits 40 ms.
    session.headers["Authorization"] = f"Bearer {teacher.token}"
    schema = schemathesis.openapi.from_dict(session.get(f"{live_server}/api/v1/schema/").json())
    course = f"courses/{ids['course_id']}/"
    ids |= {"id": ids["answer_id"], "graders": ids["member_id"], "pages": 1, "into": "Loops"}
    ids |= {"question_ids": ids["question_id"], "other": ids["student_id"] + 1}
    ids |= {
        "save": {"level": 2, "revision": teacher.read(f"{course}answers/{ids['id']}/")["revision"]}
    }
    ids |= {"base": teacher.read(f"{course}syllabus/")["base"]}
    ids |= {
        "upload": ids["discard_upload"]["upload_id"],
        "test": ids["data_set_id"],
        "column": "age",
    }
    statuses, faults = defaultdict(Counter), {}

    def send(case, name):
        real = ids | ids.get(name, {})
        case.path_parameters = {key: real[key] for key in case.path_parameters or ()}
        query = seasoned(case.query or {}, real | {"page": 1}, rng)
        case.query = {key: each for key, each in query.items() if "\\ud8" not in ascii(each)}
        call = case.as_transport_kwargs(base_url=live_server.url)
        if "json" in call:
            call["data"] = json.dumps(seasoned(call.pop("json"), real, rng))
        response = session.request(**call, timeout=120)
        statuses[name][response.status_code] += 1
        try:
            assert response.status_code < 500
            if "Content-Disposition" not in response.headers:  # A file may hold anything.
                case.validate_response(response, checks=CHECKS)
        except (AssertionError, BaseExceptionGroup) as fault:
            sent = f"{response.url:.200} {call.get('data')!r:.300}"
            faults[name] = f"{response.status_code} {sent} {getattr(fault, 'exceptions', '')}"

    @settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    def explore(name, case):
        send(case, name)

    for operation in (each.ok() for each in schema.get_all_operations()):
        cases = operation.as_strategy()
        if EXAMPLES > 10 and (operation.body or operation.query):  # These are slow to make.
            cases |= operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)
        seed(SEED)(given(case=cases)(explore))(operation.definition.raw["operationId"])

    assert not faults, "\n".join(f"{name}: {fault:.900}" for name, fault in faults.items())
    refused = {name: dict(seen) for name, seen in statuses.items() if min(seen) >= 300}
    print(len(statuses), "operations:", sum(statuses.values(), Counter()), "never done:", refused)
    assert len(refused) < len(statuses) / 4
