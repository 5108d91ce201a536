import json

import pandas as pd
import pytest
from click.testing import CliRunner

import knowzones
from knowzones.cli import main
from knowzones.reports.tracing import learning_curve


@pytest.fixture
def command(simulated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, seed in (("log", 0), ("test", 1)):
        log = simulated(splits={"know": "skill"}, seed=seed).rename(columns={"student": "who"})
        log.to_csv(f"{name}.csv", index=False)
    pd.DataFrame({"student": range(60), "age": range(10, 70)}).to_csv("ages.csv", index=False)
    shared = "log.csv --column student=who --attributes ages.csv --bin age=3 --out out"
    return lambda verb, options: CliRunner().invoke(main, f"{verb} {shared} {options}")


def test_trace_writes_its_tables_and_report(command, tmp_path):
    run = command("trace", "--split guess=age --split forget=0.01 --test test.csv")
    assert run.exit_code == 0, run.output
    assert "guess by age" in run.stdout
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert (summary["size"], summary["test"]["rows"]) == (15, 1920)
    assert len(pd.read_csv("out/parameters.csv")) == 16
    assert len(pd.read_csv("out/predictions.csv")) == 1920
    curve = pd.read_csv("out/curves.csv").query("skill.isna()")
    observed = pd.read_csv("log.csv")["correct"].to_numpy().reshape(-1, 8).mean(axis=0)
    assert curve["observed"].tolist() == pytest.approx(observed)
    assert curve["predicted"].tolist() == pytest.approx(observed, abs=0.07)
    assert "Learning curves" in (tmp_path / "out/report.html").read_text()


def test_the_winner_of_a_search_is_what_trace_gives(command, tmp_path):
    run = command("search", "--by skill --by age --test test.csv")
    assert run.exit_code == 0, run.output
    assert run.stderr.startswith("To fit: about")
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert len(pd.read_csv("out/search.csv")) == summary["candidates"]
    again = knowzones.trace(
        "log.csv",
        splits=summary["best"]["splits"],
        columns={"student": "who"},
        attributes="ages.csv",
        bins={"age": 3},
    )
    assert again.log_likelihood == summary["best"]["log_likelihood"]
    assert again.score("test.csv") == summary["test"]


@pytest.mark.parametrize(
    ("options", "message"),
    [("--split guess", "no equals sign"), ("--split guess=colour", "log.csv: there is no column")],
)
def test_bad_input_exits_with_2_and_writes_nothing(command, options, message, tmp_path):
    run = command("trace", options)
    assert (run.exit_code, message in run.stderr) == (2, True)
    assert not (tmp_path / "out").exists()


def test_a_test_log_that_repeats_fitted_rows_is_pointed_out(simulated):
    log, other = (simulated(splits={"know": "skill"}, seed=seed) for seed in (0, 1))
    early = log[log.groupby(["student", "skill"]).cumcount() < 4]
    [notice] = knowzones.trace(early, test=log).notices
    assert notice.startswith("960 of the test log's 1,920 observed rows are also in the fitted")
    found = knowzones.search(log, by=["skill"], strategy="uniform", test=early)
    assert found.notices[0].startswith("960 of the test log's 960")
    assert not knowzones.trace(log, test=other).notices  # The same names, with other answers.
    assert not knowzones.trace(
        log, test=log.assign(student=log["student"].map("n{}".format))
    ).notices


def test_the_papers_table_underlines_each_columns_best(simulated, tmp_path):
    log = simulated(splits={"know": "skill"}, seed=0)
    table = knowzones.search(log, strategy="uniform", out=tmp_path).table
    html = (tmp_path / "report.html").read_text()
    assert f"<u>{table['bic'].min():,.0f}</u>" in html
    assert f"<u>{table['auc'].max():.3f}</u>" in html
    assert f'<td class="n">{table["bic"].max():,.0f}</td>' in html


def test_a_curve_is_not_certain_where_five_students_were_all_right():
    log = pd.DataFrame({"student": list("abcde"), "skill": "k", "correct": 1})
    bars = learning_curve(knowzones.trace(log)._traced)["data"][0]["error_y"]
    assert bars["arrayminus"] == pytest.approx([0.4345], abs=1e-4)
