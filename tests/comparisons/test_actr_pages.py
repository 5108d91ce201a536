import io
import shlex
import subprocess
import sys
from zipfile import ZipFile

import pandas as pd
import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from python_calamine import CalamineWorkbook

import knowzones
from knowzones.apps.comparisons import api
from knowzones.apps.jobs import api as jobs
from knowzones.cli.simulate import command as simulate_command
from knowzones.formats import Source, write_xlsx
from tests.studies.conftest import CHOICE, COUNTS

STUDY = """
data = "tables/data.csv"
starts = 2
final_runs = 2000
recovery = 2
conditions = { plain = {}, hinted = { slots = { hint = "yes" } } }

[models.WITH-HINT]
file = "choice.lisp"
vary = { "u take-hint" = [-3, 5], "u go-left" = [-3, 3] }

[models.DEAF]
variant_of = "WITH-HINT"
without_productions = ["take-hint"]
"""
FILES = {"study.toml": STUDY, "choice.lisp": CHOICE, "data.csv": COUNTS}
ASKED = {"version": 7, "runs": 500, "seed": 3, "outcome": "answer", "action": "simulate"}
LOOP = CHOICE.replace("==> =goal> state pick", "==> =goal> state start")


@pytest.fixture
def client(client_of, researcher):
    return client_of(researcher)


@pytest.fixture
def model(researcher):
    return api.add_model_file(researcher, Source("choice.lisp", CHOICE.encode()))


@pytest.fixture
def study(researcher, model):
    return api.import_study(researcher, [Source(n, text.encode()) for n, text in FILES.items()])


def url(name, *args):
    return reverse(f"comparisons:{name}", args=args)


def upload(client, page, files):
    chosen = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    return client.post(url(page), {"files": chosen}, follow=True)


def downloaded(client, run, name):
    return client.get(url("run-file", run.pk, name)).getvalue()


def test_a_faulty_model_is_kept_and_shown_at_its_line_but_not_run(client):
    faulty = CHOICE.replace("(p go-left =goal>", "(p go-left =visual>")
    assert 'data-line="7"' in upload(client, "models", {"my model.lisp": faulty}).text
    model = api.ModelFile.objects.get(name="my-model.lisp")
    client.post(url("model", model.pk), ASKED | {"text": f"; edited\r\n{faulty}"})
    assert api.ModelFile.objects.get().text == f"; edited\n{faulty}"
    assert not jobs.Job.objects.exists()


def test_the_second_of_two_tabs_is_refused_and_keeps_its_text(client, model):
    page = url("model", model.pk)
    save = ASKED | {"action": "save", "revision": client.get(page).context["revision"]}
    client.post(page, save | {"text": f"{CHOICE}; first tab"})
    refused = client.post(page, save | {"text": f"{CHOICE}; second tab", "action": "simulate"})
    assert api.ModelFile.objects.get().text.endswith("; first tab")
    assert not jobs.Job.objects.exists()
    assert all(words in refused.text for words in ("changed elsewhere", "first tab", "second tab"))

    client.post(page, save | {"text": "; second tab", "revision": refused.context["revision"]})
    assert api.ModelFile.objects.get().text == "; second tab"


def test_a_save_that_simulates_nothing_does_not_outdate_its_own_page(client, model):
    page = url("model", model.pk)
    asked = ASKED | {"text": LOOP, "runs": 0, "revision": client.get(page).context["revision"]}
    revision = client.post(page, asked).context["revision"]
    client.post(page, asked | {"text": CHOICE, "revision": revision})
    assert api.ModelFile.objects.get().text == CHOICE


def test_two_tabs_clash_only_on_the_same_part_of_a_study(client, study):
    page, typed = url("study-data", study.pk), "condition,outcome,count\nplain,left,"
    opened = {"revision": client.get(page).context["revision"]}
    api.revise_study(study, {"seed": 9})
    client.post(page, opened | {"typed": f"{typed}11"})
    refused = client.post(page, opened | {"typed": f"{typed}22"})
    assert bytes(study.tables.get().data).endswith(b"11")
    assert "changed elsewhere" in refused.text
    assert f"{typed}22" in refused.text


def test_an_upload_never_replaces_a_model(client, model):
    for text in (CHOICE, LOOP):
        upload(client, "models", {"choice.lisp": text})
    stored = dict(api.ModelFile.objects.values_list("name", "text"))
    assert stored == {"choice.lisp": CHOICE, "choice-2.lisp": LOOP}


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"outcome": "anser"}, "Did you mean answer?"),
        ({"slots": "hint yes"}, "name = value"),
        ({"off": "go-up"}, "no production called go-up"),
        ({"runs": 0}, "greater than or equal to 1"),
    ],
)
def test_a_faulty_simulation_queues_nothing(client, model, wrong, words):
    assert words in client.post(url("model", model.pk), ASKED | {"text": CHOICE} | wrong).text
    assert not jobs.Job.objects.exists()


def test_the_command_repeats_a_simulation(client, model, run_jobs, tmp_path, monkeypatch):
    asked = ASKED | {"text": CHOICE, "slots": "hint = yes", "off": "go-right"}
    client.post(url("model", model.pk), asked)
    api.revise_model_file(model, LOOP, 7)
    assert [job.queue for job in run_jobs()] == ["quick"]
    run = api.Run.objects.get()
    assert "The commonest outcome is" in client.get(url("run", run.pk)).text
    assert 'value="hint = yes"' in client.get(url("model", model.pk), {"again": run.pk}).text

    ZipFile(io.BytesIO(downloaded(client, run, "inputs.zip"))).extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert (
        not CliRunner().invoke(simulate_command, shlex.split(api.command_of_run(run))[2:]).exit_code
    )
    assert (
        downloaded(client, run, "outcomes.csv") == (tmp_path / "results/outcomes.csv").read_bytes()
    )


def test_an_endless_model_is_refused_but_can_be_traced(client, model, run_jobs):
    pages = [
        client.post(url("model", model.pk), ASKED | {"text": LOOP, "action": action}).url
        for action in ("simulate", "trace")
    ]
    assert [job.state for job in run_jobs()] == ["failed", "done"]
    assert all("begin" in client.get(page).text.lower() for page in pages)


def test_a_comparison_is_that_of_its_zip_whatever_is_edited(
    client, study, model, run_jobs, tmp_path
):
    run = api.start_comparison(study)
    api.revise_model_file(model, LOOP, 7)
    api.revise_study(study, {"seed": 9})
    assert sum(job.kind == "study task" for job in run_jobs()) == 4 + 2 + 4

    zipped = downloaded(client, run, "inputs.zip")
    ZipFile(io.BytesIO(zipped)).extractall(tmp_path)
    expected = knowzones.compare(tmp_path / "study.toml", out=tmp_path / "out")
    assert expected.verdict in client.get(url("run", run.pk)).text
    for name in ["report.html", *(f"{table}.csv" for table in expected.tables)]:
        assert downloaded(client, run, name) == (tmp_path / "out" / name).read_bytes(), name
    book = CalamineWorkbook.from_filelike(io.BytesIO(downloaded(client, run, "results.xlsx")))
    assert book.sheet_names == list(expected.tables)

    client.post(url("restore-run", run.pk))
    client.post(url("studies"), {"files": SimpleUploadedFile("inputs.zip", zipped)})
    copies = [api.reading_of(copy) for copy in api.Study.objects.exclude(pk=study.pk)]
    assert [(c.design.seed, c.files["choice-2.lisp"].data) for c in copies] == [
        (0, CHOICE.encode())
    ] * 2


def test_an_overruled_count_reaches_the_variant_and_the_result(client, study, model, run_jobs):
    client.post(url("count", study.pk))
    assert [job.queue for job in run_jobs()] == ["quick"]
    review = url("review", study.pk)
    assert [row[2] for row in client.get(review).context["models"]] == [3, 2]
    client.post(review, {"WITH-HINT|production begin": 101, "start": ""})
    assert not api.Run.objects.exists()
    client.post(review, {"WITH-HINT|production begin": 2, "start": ""})
    assert [row[2] for row in client.get(review).context["models"]] == [5, 4]
    run_jobs()
    models = api.results_of_run(api.Run.objects.get()).summary["models"]
    assert {row["model"]: row["parameters"] for row in models} == {"WITH-HINT": 5, "DEAF": 4}

    api.revise_model_file(model, f"{CHOICE}; edited", 7)
    assert "has changed since" in client.get(review).text


def test_cancelling_and_deleting_stop_the_work(client, study, run_jobs):
    run = api.start_comparison(study)
    jobs.run(run.job_id, heartbeat=False)
    jobs.cancel(run.job)
    assert not run_jobs()
    assert "Cancelled" in client.get(url("run", run.pk)).text
    api.start_comparison(study)
    api.start_count(study)
    client.post(url("delete-study", study.pk))
    assert not jobs.Job.objects.exists()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"study.toml": STUDY}, "Choose it too"),
        ({"choice.lisp": CHOICE}, "Choose one study file"),
        (FILES | {"study.toml": "models = 3"}, "must be a table"),
        (FILES | {"data.csv": COUNTS.replace("150", "-1")}, "row 2"),
    ],
)
def test_a_faulty_upload_keeps_nothing(client, files, words):
    assert words in upload(client, "studies", files).text
    assert not api.Study.objects.exists()
    assert not api.ModelFile.objects.exists()


def test_a_study_reaches_only_its_owners_files(client, study, outsider, tmp_path):
    api.add_model_file(outsider, Source("theirs.lisp", CHOICE.encode()))
    (tmp_path / "disk.lisp").write_text(CHOICE)
    for name in ("theirs.lisp", (tmp_path / "disk.lisp").as_posix()):
        page = client.post(
            url("study-file", study.pk), {"text": study.text.replace("choice.lisp", name)}
        )
        assert "not one of your models" in page.text
    assert api.Study.objects.get().text == study.text


def test_nobody_else_sees_any_of_it(client_of, instructor, study, model):
    run, other = api.start_comparison(study), client_of(instructor)
    pages = ["study", "study-conditions", "study-data", "study-settings", "study-file", "review"]
    gets = [*(url(page, study.pk) for page in pages), url("entrant", study.pk) + "?name=DEAF"]
    gets += [url("model", model.pk), url("model-file", model.pk), url("run", run.pk)]
    gets += [url("run-file", run.pk, "inputs.zip"), url("study-table", study.pk, "data.csv")]
    posts = [url(page, study.pk) for page in ("count", "delete-study", "remove-entrant")]
    posts += [url("delete-model", model.pk), url("restore-run", run.pk), url("delete-run", run.pk)]
    assert {client_of(study.owner).get(page).status_code for page in gets} == {200}
    assert {other.get(page).status_code for page in gets} == {404}
    assert {other.post(page).status_code for page in posts} == {404}


def test_what_a_study_needs_cannot_be_taken_away(client, study, model):
    assert "a study uses it" in client.post(url("delete-model", model.pk), follow=True).text
    page = client.post(url("remove-entrant", study.pk), {"name": "WITH-HINT"}, follow=True)
    assert "before its variant DEAF" in page.text


def test_faulty_data_is_kept_for_correcting_but_cannot_start(client, study):
    typed = COUNTS.replace("plain,right", "plane,right")
    page = client.post(url("study-data", study.pk), {"typed": typed}, follow=True).text
    assert "row 3" in page
    assert typed in page
    client.post(url("count", study.pk))
    client.post(url("review", study.pk), {"start": ""})
    assert not jobs.Job.objects.exists()


def test_a_workbook_and_predictions_from_elsewhere(client, study):
    book = io.BytesIO()
    write_xlsx(pd.read_csv(io.StringIO(COUNTS)), book)
    client.post(
        url("study-data", study.pk), {"upload": SimpleUploadedFile("n.xlsx", book.getvalue())}
    )
    client.post(url("study-data", study.pk), {"typed": "", "simulated": "on"})
    typed = "condition,outcome,proportion\n"
    typed += "plain,left,.7\nplain,right,.3\nhinted,left,.2\nhinted,right,.8"
    given = {"name": "OTHER", "parameters": 2, "typed": typed}
    client.post(url("entrant", study.pk) + "?from=predictions", given)
    design, files = api.reading_of(api.Study.objects.get())
    assert set(files) == {"study.toml", "choice.lisp", "n.xlsx", "predictions.csv"}
    assert (design.data.size, design.simulated_data) == (400, True)
    assert design.entrants["OTHER"].parameters == 2


@pytest.mark.parametrize(("name", "simulated"), [("fan", False), ("scatterplot", True)])
def test_the_examples_are_ready_and_labelled(client, name, simulated):
    page = client.post(url("studies"), {"example": name}, follow=True)
    assert page.context["design"].simulated_data == simulated
    assert ("Simulated data" in page.text) == simulated


def test_the_pages_load_no_numba():
    code = "import django, sys; django.setup(); import knowzones.config.urls; "
    subprocess.run([sys.executable, "-c", code + "assert 'numba' not in sys.modules"], check=True)
