import json

import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import binomtest

import knowzones
from knowzones.cli import main
from tests.actr.rules import TWO, Rule, ask, p, say


@pytest.fixture
def write(tmp_path):
    def write(body, sgp=":esc t :egs 0.5 :ans 0.5"):
        (tmp_path / "m.lisp").write_text(Rule(body, "", sgp=sgp).text)
        return tmp_path / "m.lisp"

    return write


def command(path, *options):
    out = path.parent / "out"
    return CliRunner().invoke(main, ["simulate", str(path), "--out", str(out), *options]), out


def test_the_command_writes_what_the_function_returns(write):
    path = write(TWO + ask())
    ran, out = command(path, "--runs", "500", "--seed", "4", "--actr-version", "7", "--trace", "3")
    result = knowzones.simulate(path, runs=500, seed=4)

    assert ran.exit_code == 0
    pd.testing.assert_frame_equal(pd.read_csv(out / "outcomes.csv"), result.outcomes)
    assert json.loads((out / "summary.json").read_text())["runs"] == 500
    assert "Trace of run 3" in (out / "report.html").read_text()
    assert (out / "trace.txt").read_text().splitlines() == [*map(str, result.trace(3))]
    assert "     0.050   PROCEDURAL    PRODUCTION-FIRED ASK" in ran.stdout
    for _, row in result.outcomes.iterrows():
        interval = binomtest(row["count"], 500).proportion_ci(method="wilson")
        assert (row["low"], row["high"]) == pytest.approx(tuple(interval), abs=1e-6)


def test_the_command_takes_a_condition(write):
    path = write(say("=x", "x =x") + say("no"))
    _, out = command(
        path, "--slot", 'x="<B>"', "--off", "say-no", "--outcome", "answer", "--outcome", "y"
    )
    assert pd.read_csv(out / "outcomes.csv")["outcome"].tolist() == ["<b> / nil"]
    assert "<b> / nil" not in (out / "report.html").read_text()


def test_runs_that_hit_a_limit_have_a_row_and_a_notice(write):
    result = knowzones.simulate(write(p("spin", "start", "", "start") + say("yes")), max_steps=2)
    assert result.outcomes["outcome"].tolist() == ["yes", "(hit the limit of 2 productions fired)"]
    assert result.outcomes["proportion"].tolist() == pytest.approx([0.75, 0.25], abs=0.02)
    assert f"{result.summary['capped']:,} of 10,000 runs hit" in result.notices[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--runs", "1000000"], "m.lisp, line 6: the model is in an endless loop"),
        (["--runs", "0"], "runs must be a whole number from 1"),
        (["--goal", "nowhere"], "no chunk called nowhere"),
        (["--outcome", "anwser"], "Did you mean answer?"),
        (["--max-time", "nan"], "the limit on a run's seconds"),
        (["--slot", "x"], "SLOT=VALUE"),
    ],
)
def test_bad_input_gives_one_message_and_no_folder(write, options, words):
    ran, out = command(write(p("spin", "start", "", "start")), *options)
    assert (ran.exit_code, out.exists()) == (2, False)
    assert words in ran.stderr
