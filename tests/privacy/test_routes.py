"""Every route, as everyone. `routes.txt` says whom each is for, and a new route must be added."""

import csv
import io
import re
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import lxml.etree
import lxml.html
import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from knowzones.apps.dashboards.api import CLASS_TABLES, SKILL_TABLES
from knowzones.apps.privacy.api import Entry
from knowzones.apps.responses.points import LAYOUTS
from knowzones.apps.rest.api import create_token
from tests.privacy.filling import probe, table

MEMBERS = {"instructor", "grader", "researcher"}
AUDIENCES = {
    "anyone": {*MEMBERS, "outsider", "signed out"},
    "accounts": {*MEMBERS, "outsider"},
    "members": MEMBERS,
    "graders": {"instructor", "grader"},
    "researchers": {"instructor", "researcher"},
    "instructors": {"instructor"},
    "owner": {"researcher"},  # Of the data sets, models, studies and token that are filled in.
}
REFUSALS = {401, 403, 404, 405}
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
# What `pk` stands for, by the part of the address before it.
PKS = {
    "questions": "question",
    "grading": "question",
    "saves": "question",
    "uploads": "upload",
    "scans": "scan",
    "pages": "page",
    "needs": "concept",
}
SHEETS = ("csv", "xlsx")
RESULT_FILES = ("report.html", "results.xlsx")
# The further addresses of a route: values of its parameters, or a query.
VARIANTS = {
    "graphs:export": [{"suffix": suffix} for suffix in (*SHEETS, "svg", "json")],
    "export_graph": [{"?": {"format": suffix}} for suffix in (*SHEETS, "svg", "json")],
    "dashboards:table": [{"name": n, "suffix": s} for n in CLASS_TABLES for s in SHEETS],
    "dashboards:skill": [{"?": {"concept": probe("C0"), "level": 2}}],
    "dashboards:skill-table": [
        {"name": name, "suffix": suffix, "?": {"concept": probe("C0"), "level": 2}}
        for name in SKILL_TABLES
        for suffix in SHEETS
    ],
    "dashboards:student-table": [{"suffix": suffix} for suffix in SHEETS],
    "responses:points": [{}, *({"?": {"as": layout}} for layout in LAYOUTS)],
    "privacy:audit": [{}, {"?": {"download": ""}}],
    "validation:matching": [{}, {"?": {"download": "matching.xlsx"}}],
    "validation:checks": [{}, {"?": {"download": "link-checks.csv"}}],
    "validation:design": [{}, {"?": {"download": "footprint.csv"}}],
    "comparisons:analysis-file": [{"name": name} for name in RESULT_FILES],
    "comparisons:run-file": [{"name": name} for name in RESULT_FILES],
    "export_result": [{"name": name} for name in RESULT_FILES],
    "export_run_result": [{"name": name} for name in RESULT_FILES],
    "export_zones": [{"?": {"format": suffix}} for suffix in SHEETS],
    "export_points": [{"?": {"layout": layout}} for layout in LAYOUTS],
    "export_study_file": [{"name": "data.csv"}],
    "list_class_table": [{"name": "reteach"}],
    "export_class_table": [{"name": "grid", "?": {"format": suffix}} for suffix in SHEETS],
    "list_skill_table": [{"name": name} for name in SKILL_TABLES],
    "list_table": [{"name": "parameters"}],
    "list_run_table": [{"name": "outcomes"}],
    "list_findings": [{"name": "matching"}],
    "comparisons:entrant": [{"?": {"name": "WITH-HINT"}}],
    "comparisons:study-table": [{"name": "data.csv"}],
}
# These hand a researcher's own upload back to them, byte for byte.
OWN_FILES = {"comparisons:log-file", "comparisons:attributes-file"}
OWN_FILES |= {"export_log", "export_attributes"}


class Route(NamedTuple):
    name: str  # Of the page, or of the API operation.
    pattern: str
    methods: tuple[str, ...]

    @property
    def of_api(self):
        return ":" not in self.name and self.pattern.startswith("api/")


class Outcome(NamedTuple):
    response: object
    body: bytes
    written: set[str]  # Tables in which a row changed.
    logged: list[str]  # Kinds of audit entry.

    @property
    def refused(self):
        to_sign_in = self.response.get("Location", "").startswith("/sign-in/?next=")
        return self.response.status_code in REFUSALS or to_sign_in


def routes(patterns=None, prefix="", namespace=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, pattern, each.namespace or namespace)
        elif operations := getattr(getattr(each.callback, "cls", None), "operations", None):
            for method, operation in operations.items():
                yield Route(operation.act.__name__, pattern, (method,))
        else:
            name = f"{namespace}:{each.name}" if each.name else pattern
            yield Route(name, pattern.removeprefix("^"), ("GET", "POST", "DELETE"))


def audiences():
    found = {}
    for line in Path(__file__).with_name("routes.txt").read_text().splitlines():
        if line.startswith("["):
            audience = AUDIENCES[line.strip("[]")]
        elif not line.startswith("#"):
            found |= dict.fromkeys(line.split(), audience) if line else {}
    return found


def values_for(route, made):
    values = {}
    for before, name in re.findall(r"([\w-]*)/?\.?<(?:\w+:)?(\w+)>", route.pattern):
        kind = PKS[before] if name == "pk" else name.removesuffix("_id")
        kind = "share" if (kind, before) == ("link", "revoke") else kind
        thing = getattr(made, kind, None)
        values[name] = getattr(thing, "pk", thing)
    special = {
        "digest": made.image.digest,
        "number": made.paper.number,
        "run_id": (made.comparison if "restore" in route.name else made.run).pk,
        "uidb64": "none",
        "token": made.shared if route.name == "dashboards:shared" else "unknown",
    }
    return values | {name: special[name] for name in values.keys() & special.keys()}


def addresses(route, values):
    for variant in VARIANTS.get(route.name, [{}]):
        known = values | variant
        missing = [name for name in PARAMETER.findall(route.pattern) if known[name] is None]
        assert not missing, f"{route.name} needs a value for {missing} in VARIANTS or filling.py"
        path = PARAMETER.sub(lambda part, known=known: str(known[part[1]]), route.pattern)
        yield f"/{path}", variant.get("?", {})


@pytest.fixture
def visit(instructor, grader, researcher, outsider, client_of):
    """Makes one request, notes what it did, and takes that back."""
    users = {"instructor": instructor, "grader": grader, "researcher": researcher}
    users["outsider"] = outsider
    sessions = {who: client_of(user).cookies.output(header="") for who, user in users.items()}
    tokens = {who: f"Bearer {create_token(user, 'walk')}" for who, user in users.items()}
    client = Client(raise_request_exception=False)

    def visit(who, route, method, path, query):
        written, newest = set(), Entry.objects.values_list("pk", flat=True).first() or 0

        def watch(execute, sql, params, many, context):
            result = execute(sql, params, many, context)
            write = re.match(r'\s*(INSERT.*? INTO|UPDATE|DELETE FROM) "?(\w+)', sql)
            if write and (context["cursor"].rowcount or write[1].startswith("INSERT")):
                written.add(write[2])
            return result

        client.cookies.clear()
        client.cookies.load("" if route.of_api else sessions.get(who, ""))
        headers = {"Authorization": tokens.get(who, "")} if route.of_api else {}
        # Saving a grade asks who is signed in. To any other form, this is one left empty.
        form = f"grader={users[who].pk}" if who in users and not route.of_api else ""
        data = form if method == "POST" else "", "application/x-www-form-urlencoded"
        with transaction.atomic():
            with connection.execute_wrapper(watch):
                response = client.generic(method, path, *data, headers=headers, query_params=query)
            body = response.getvalue()
            logged = list(Entry.objects.filter(pk__gt=newest).values_list("kind", flat=True))
            transaction.set_rollback(True)
        written -= {"django_session", "privacy_entry", "grading_claim", "rest_token"}
        return Outcome(response, body, written, logged)

    return visit


def live_text(name, data):
    """Where a page or a file would run our text as script or as a formula."""
    if name.endswith((".zip", ".xlsx")):
        with ZipFile(io.BytesIO(data)) as archive:
            return [fault for n in archive.namelist() for fault in live_text(n, archive.read(n))]
    if name.endswith((".html", ".svg")) and data:
        parse = lxml.html.fromstring if name.endswith(".html") else lxml.etree.fromstring
        return [f"<{element.tag}> in {name}" for element in parse(data).xpath("//*[@onprobe]")]
    if name.endswith(".xml"):
        return [f"a formula in {name}"] * bool(re.search(rb"<f[ >]", data))
    if name.endswith(".csv"):
        rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
        return [f"{cell} in {name}" for row in rows for cell in row if cell.startswith("=")][:1]
    return []


def file_kind(response):
    saved_as = re.search(r"(\.\w+)\"?$", response.get("Content-Disposition", ""))
    shown_as = re.search(r"html|svg", response.get("Content-Type", ""))
    return saved_as[1] if saved_as else f".{shown_as[0]}" if shown_as else ""


def faults_of(route, who, allowed, method, outcome, filled):
    response, body = outcome.response, outcome.body
    if response.status_code >= 500:
        yield "is a server error"
    if not allowed and (not outcome.refused or outcome.written or outcome.logged):
        yield "lets them in"
    if who == "outsider" and "course_id" in route.pattern and response.status_code == 403:
        yield "tells that the course exists"
    if route.name != "dashboards:shared":
        if who != "instructor" and b"zyxw" in body:
            yield "names a student"
        if who not in MEMBERS and f"course{filled.course.pk}x".encode() in body:
            yield "names the course"
    if response.get("Content-Disposition", "").startswith("attach") and not outcome.logged:
        yield "is an export that the audit log lacks"
    if route.of_api and b"zyxw" in body and response.status_code < 300 and not outcome.logged:
        yield "gives a script a student's record, which the audit log lacks"
    kept = response.status_code in (201, 202, 204, 302)  # Anything else may be a rehearsal.
    if outcome.written and kept and who != "signed out" and not outcome.logged:
        yield "is a change that the audit log lacks"
    if route.name not in OWN_FILES:
        yield from live_text(file_kind(response), body)


def test_every_route_as_everyone(filled, visit):
    known, faults = audiences(), []
    assert {route.name for route in routes()} == set(known), "routes.txt must list every route"
    for route in routes():
        for path, query in addresses(route, values_for(route, filled)):
            for who in sorted(AUDIENCES["anyone"]):
                allowed = who in known[route.name]
                outcomes = {m: visit(who, route, m, path, query) for m in route.methods}
                for method, outcome in outcomes.items():
                    where = (
                        f"{route.name}: {method} {path} as {who}, {outcome.response.status_code}"
                    )
                    found = faults_of(route, who, allowed, method, outcome, filled)
                    faults += [f"{where}, {fault}" for fault in found]
                # Otherwise a wrong id here would make every refusal above an empty one.
                shut = all(outcome.refused for outcome in outcomes.values())
                if allowed and shut and known[route.name] != AUDIENCES["anyone"]:
                    faults.append(f"{route.name}: {path} is shut to the {who}")
    assert not faults, "\n".join(faults)


def test_another_courses_objects_are_not_found_under_ones_own(filled, other, visit):
    faults, tried = [], 0
    for route in (route for route in routes() if "course_id" in route.pattern):
        own, foreign = values_for(route, other), values_for(route, filled)
        names = [name for name in own if name != "course_id" and own[name] != foreign[name]]
        for swapped in {*((name,) for name in names), tuple(names)} - {()}:
            values = own | {name: foreign[name] for name in swapped}
            for path, query in addresses(route, values):
                for method in route.methods:
                    outcome, tried = visit("outsider", route, method, path, query), tried + 1
                    status = outcome.response.status_code
                    if status == 200 or status >= 500 or outcome.written or b"zyxw" in outcome.body:
                        faults.append(f"{route.name}: {method} {path} {swapped} gives {status}")
    assert tried > 200
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (".html", f"<p>{probe('x')}</p>".encode()),
        (".html", f"<p title='{probe('x')}'></p>".encode()),
        (".html", f"<p><script>{probe('x')}</script></p>".encode()),
        (".csv", table(["name"], [probe("x")])),
    ],
)
def test_text_that_is_left_live_would_be_noticed(name, data):
    assert live_text(name, data)
