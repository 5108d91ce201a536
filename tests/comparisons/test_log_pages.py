import io
import shlex

import pandas as pd
import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from python_calamine import CalamineWorkbook

import knowzones
from knowzones.apps.comparisons import api
from knowzones.apps.jobs import api as jobs
from knowzones.cli.search import command as search_command
from knowzones.engine.tracing.settings import SearchSettings, TraceSettings
from knowzones.formats import Source

FORM = {
    "model": "bkt",
    "by": ["skill", "format"],
    "strategy": "uniform",
    "criterion": "validation",
    "holdout": "sequence",
    "folds": 1,
    "beam": 2,
    "seed": 0,
}


@pytest.fixture
def example(researcher):
    return api.add_example_log(researcher)


@pytest.fixture
def client(client_of, researcher):
    return client_of(researcher)


def url(name, *args):
    return reverse(f"comparisons:{name}", args=args)


def upload(client, address, text, name="log.csv"):
    file = SimpleUploadedFile(name, text.encode())
    return client.post(address, {"file": file}, follow=True)


def downloaded(client, analysis, name):
    return b"".join(client.get(url("analysis-file", analysis.pk, name)).streaming_content)


def test_a_log_is_corrected_on_its_page(client):
    page = upload(client, url("home"), "who,skill,correct,time\na,k,1,1/2/2024\na,k,0,2/1/2024\n")
    assert "there is no column for “student”" in page.text
    address, chosen = (
        page.request["PATH_INFO"],
        dict(page.context["preview"]["roles"], student="who"),
    )
    assert "Dates start with" in client.post(address, chosen, follow=True).text
    page = client.post(address, chosen | {"dates": "day"}, follow=True)
    assert page.context["preview"]["counts"] == {"rows": 2, "students": 1, "skills": 1}
    assert api.DataSet.objects.get().options["columns"] == {"student": "who"}


def test_what_is_no_table_is_not_kept(client):
    assert "this is a PDF" in upload(client, url("home"), "%PDF-1.4").text
    assert not api.DataSet.objects.exists()


def test_attributes_and_bins_that_fail_change_nothing(client, example):
    address = url("attributes", example.pk)
    assert "lists no student" in upload(client, address, "student,age\nzed,9\n").text
    assert not example.attribute_tables.exists()
    upload(client, address, "student,age\ns1,7\ns2,8\ns3,12\n")
    bins = url("bins", example.pk)
    assert (
        "cannot be binned" in client.post(bins, {"column": "school", "bins": 2}, follow=True).text
    )
    assert "under 8" in client.post(bins, {"column": "age", "bins": "8, 10"}, follow=True).text
    table = example.attribute_tables.get()
    page = client.post(url("remove-attributes", example.pk, table.pk), follow=True)
    assert [column["name"] for column in page.context["columns"]] == [
        *("student", "skill", "help", "format", "school", "length")
    ]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"by": []}, "at least one column"),
        ({"products": "skill+colour"}, "no column &#x27;colour&#x27;"),
        ({"model": "dbn", "strategy": "exhaustive"}, "too large to finish"),
        ({"split_guess": "1.5"}, "is a probability"),
        ({"folds": "many"}, "Folds: Enter a whole number"),
    ],
)
def test_bad_input_is_refused_before_anything_is_queued(client, example, changes, message):
    for headers in ({}, {"HX-Request": "true"}):
        page = client.post(url("new-search", example.pk), FORM | changes, headers=headers)
        assert message in page.text
    assert not jobs.Job.objects.exists()


def test_a_test_log_must_have_the_columns(researcher, example):
    other = api.add_data_set(researcher, Source("t.csv", b"student,skill,correct\na,ratios,1\n"))
    with pytest.raises(knowzones.InputError, match=r"t\.csv: there is no column 'format'"):
        api.start_analysis(example, SearchSettings(by=["format"]), other)


def test_the_estimate_follows_the_form_and_starts_nothing(client, example):
    form, htmx = FORM | {"strategy": "exhaustive"}, {"HX-Request": "true"}
    page = client.post(url("new-search", example.pk), form, headers=htmx)
    assert page.context["estimate"].figures["To be fitted"] == str(3**4)
    assert not api.Analysis.objects.exists()


def test_a_search_equals_the_library_s_and_finds_what_was_planted(
    client, example, run_jobs, tmp_path
):
    by = ["school", "format", "student", "skill"]
    analysis = api.start_analysis(example, SearchSettings(by=by))
    run_jobs()
    (tmp_path / "log.csv").write_bytes(example.data)
    knowzones.search(tmp_path / "log.csv", by=by, out=tmp_path)
    for name in ("search.csv", "parameters.csv", "curves.csv"):
        assert downloaded(client, analysis, name) == (tmp_path / name).read_bytes()
    analysis.refresh_from_db()
    splits = api.results_of(analysis).traced.splits
    assert (splits["learn"], splits["guess"], splits["slip"]) == ("skill", "format", "none")
    assert list(jobs.Job.objects.all()) == [analysis.job]

    workbook = CalamineWorkbook.from_filelike(
        io.BytesIO(downloaded(client, analysis, "results.xlsx"))
    )
    assert workbook.sheet_names == ["search", "parameters", "curves"]
    assert b"The data are simulated" in downloaded(client, analysis, "report.html")


def test_the_command_repeats_a_job_whatever_the_names(
    client, researcher, example, run_jobs, tmp_path, monkeypatch
):
    name, text = "-Ana's $log.csv", bytes(example.data).replace(b"student", b"the pupil", 1)
    ages = "the pupil,age (years)\n" + "".join(f"s{n},{n % 9}\n" for n in range(1, 151))
    data_set = api.add_data_set(researcher, Source(name, text))
    api.revise_data_set(data_set, columns={"student": "the pupil", "help": ""})
    api.join_attributes(data_set, Source("my ages.csv", ages.encode()))
    api.bin_column(data_set, "age (years)", [4.0])
    form = FORM | {"by": ["age (years)"], "products": "school+format", "seed": 3, "unbounded": "on"}
    client.post(url("new-search", data_set.pk), form | {"split_slip": "0.1"})
    api.bin_column(data_set, "age (years)", 3)  # Too late to matter to that search.
    run_jobs()
    analysis = data_set.analyses.get()

    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(text)
    (tmp_path / "my ages.csv").write_text(ages)
    done = CliRunner().invoke(search_command, shlex.split(api.command_for(analysis))[2:])
    assert done.exit_code == 0, done.output
    assert (
        downloaded(client, analysis, "search.csv") == (tmp_path / "results/search.csv").read_bytes()
    )

    again = client.get(url("new-search", data_set.pk), {"again": analysis.pk}).context["form"]
    shown = [again[field].value() for field in ("products", "seed", "unbounded", "split_slip")]
    assert shown == ["school+format", 3, True, "0.1"]


def test_a_single_fit_equals_the_library_s(client, example, run_jobs):
    form = {"model": "bkt", "split_guess": "format", "split_E": "of another model"}
    page = client.post(url("new-trace", example.pk), form, follow=True)
    assert "Waiting to start" in page.text
    run_jobs()
    fitted = knowzones.trace(pd.read_csv(io.BytesIO(example.data)), splits={"guess": "format"})
    assert f"{fitted.log_likelihood:,.1f}" in client.get(page.request["PATH_INFO"]).text
    found = client.get(
        url("values", example.analyses.get().pk), {"parameter": "slip", "group": "RAT"}
    )
    assert [row[2][0] for row in found.context["table"]["rows"]] == ["ratios"]


def test_a_stopped_search_keeps_what_was_done(client, example, run_jobs):
    analysis = api.start_analysis(example, SearchSettings(by=["skill", "format"]))
    while len(api.candidates_so_far(analysis)) < 3:
        jobs.run(jobs.Job.objects.filter(state="queued").earliest("pk").pk, heartbeat=False)
    assert "3 done" in client.get(url("analysis", analysis.pk)).text
    for _ in range(2):
        client.post(url("stop-analysis", analysis.pk))
    assert [job.kind for job in run_jobs()] == ["conclude search"]
    assert "stopped early" in client.get(url("analysis", analysis.pk)).text
    assert len(pd.read_csv(io.BytesIO(downloaded(client, analysis, "search.csv")))) == 3


def test_a_search_stopped_before_it_began_says_so(client, example, run_jobs):
    analysis = api.start_analysis(example, SearchSettings())
    page = client.post(url("stop-analysis", analysis.pk), follow=True)
    assert "before anything was fitted" in page.text
    assert run_jobs() == []


def test_nobody_else_sees_a_researcher_s_work(client_of, instructor, example):
    analysis, other = api.start_analysis(example, TraceSettings()), client_of(instructor)
    gets = [url(name, example.pk) for name in ("data-set", "log-file", "new-search")]
    gets += [url("analysis", analysis.pk), url("analysis-file", analysis.pk, "report.html")]
    gets += [url("curve", analysis.pk), reverse("jobs:status", args=[analysis.job_id])]
    posts = [url(name, example.pk) for name in ("bins", "attributes", "delete-data-set")]
    posts += [url(name, analysis.pk) for name in ("stop-analysis", "delete-analysis")]
    answers = [*map(other.get, gets), *map(other.post, posts)]
    assert {answer.status_code for answer in answers} == {404}
    assert example.name not in other.get(url("home")).text + other.get(url("analyses")).text
    own = api.add_example_log(instructor)
    page = other.post(url("new-trace", own.pk), {"model": "bkt", "test": example.pk})
    assert "Select a valid choice" in page.text


def test_deleting_a_log_ends_its_jobs(client, example):
    analysis = api.start_analysis(example, SearchSettings())
    jobs.run(analysis.job_id, heartbeat=False)
    client.post(url("delete-data-set", example.pk))
    assert not jobs.Job.objects.exists()
