import tomllib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from knowzones.apps.comparisons.api import STARTER
from tests.rest.filled import OBSERVED, STUDY

PREDICTED = "condition,outcome,proportion\nplain,tea,0.7\nplain,coffee,0.3\n"


def put_table(client, path, name, text, /, **fields):
    form = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(name, text.encode()), **fields})
    return client.put(f"/api/v1/{path}", form, MULTIPART_CONTENT)


@pytest.fixture
def study(teacher):
    """The path of `STUDY`, made part by part."""
    teacher.upload("models/", 201, file=SimpleUploadedFile("choice.lisp", STARTER.encode()))
    made = teacher.send("POST", "studies/blank/", {"title": "Tea"}, 201).json()
    assert made["fault"]["place"] == "models"
    path = f"studies/{made['id']}/"
    first = {"name": "A", "file": "choice.lisp", "vary": {":egs": [0.1, 1]}}
    for entrant in (first, {"name": "B", "variant_of": "A"}):
        teacher.send("PUT", f"{path}models/", entrant, 200)
    settings = {"starts": 1, "runs": 200, "final_runs": 500, "recovery": 0}
    changed = teacher.send("PATCH", path, settings | {"conditions": {"plain": {}}}, 200).json()
    assert changed["fault"]["place"] == "data"
    assert put_table(teacher, f"{path}data/", "data.csv", OBSERVED).json()["fault"] is None
    return path


def test_the_parts_make_the_study_file(study, teacher):
    def values(reply):
        return tomllib.loads(reply.json()["text"])

    assert values(teacher.send("GET", study)) == tomllib.loads(STUDY) | {"title": "Tea"}
    assert 500 in [row["cells"]["n"] for row in teacher.read(f"{study}run-count/")["results"]]
    assert "runs" not in values(teacher.send("PATCH", study, {"runs": None}))
    tabled = put_table(teacher, f"{study}predictions/", "p.csv", PREDICTED, name="P", parameters=0)
    assert tabled.json()["fault"] is None
    renamed = {"name": "C", "was": "A", "file": "choice.lisp", "set": {"esc": True, "egs": 1}}
    assert teacher.send("PUT", f"{study}models/", renamed).json()["fault"] is None
    assert values(teacher.send("DELETE", f"{study}models/?name=P"))["models"] == {
        "C": {"file": "choice.lisp", "set": {"esc": True, "egs": 1}},
        "B": {"variant_of": "C"},
    }


def test_a_variant_always_has_its_parent(study, teacher, client_of, instructor):
    before = teacher.read(study)
    for entrant in (
        {"name": "C", "variant_of": "nobody"},
        {"name": "A", "variant_of": "B"},
        {"name": "C"},
        {"name": "C", "was": "nobody", "file": "choice.lisp"},
    ):
        teacher.send("PUT", f"{study}models/", entrant, 400)
    tabled = put_table(teacher, f"{study}predictions/", "p.csv", PREDICTED, name="A", parameters=1)
    assert tabled.status_code == 400
    teacher.send("DELETE", f"{study}models/?name=A", status=400)
    assert teacher.read(study) == before

    teacher.send("PUT", f"{study}models/", {"name": "A", "file": "missing.lisp"}, 200)
    page = reverse("comparisons:entrant", args=[before["id"]])
    assert "missing.lisp" in client_of(instructor).get(page, {"name": "B"}).text


def test_a_count_is_overruled_once_it_is_made(study, teacher, run_jobs):
    def counts():
        items = teacher.read(f"{study}count/")["results"]
        return [item["count"] for item in items if item["name"] == overruling["name"]]

    overruling = {"model": "A", "name": "production take-tea", "count": 5}
    teacher.send("PATCH", f"{study}count/", overruling, 400)
    teacher.send("POST", f"{study}count/", status=202)
    run_jobs()
    teacher.send("PATCH", f"{study}count/", overruling, 200)
    teacher.send("PATCH", f"{study}count/", overruling | {"count": -1}, 400)
    assert counts() == [5, 5]


def test_the_calculator_agrees_with_its_page(teacher, client_of, instructor):
    page = client_of(instructor).get(
        reverse("comparisons:run-count"), {"precision": 0.05, "alpha": 0.05}
    )
    assert teacher.read("run-count/") == {key: page.context[key] for key in ("paper", "worst")}
    teacher.send("GET", "run-count/?precision=0", status=400)
