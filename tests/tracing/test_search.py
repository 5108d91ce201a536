import json
import random
import subprocess
import sys

import numpy as np
import pytest

import knowzones
from knowzones import InputError
from knowzones.engine.progress import Cancelled
from knowzones.engine.tracing.evaluation import conclude, evaluate, run
from knowzones.engine.tracing.results import Findings
from knowzones.engine.tracing.search import Plan, Search
from knowzones.engine.tracing.settings import SearchSettings
from knowzones.formats.logs import read_log


def plan_of(log, **settings):
    return Plan(read_log(log).log, SearchSettings(**settings))


def through_json(value):
    return json.loads(json.dumps(value, allow_nan=False, sort_keys=True))


@pytest.mark.parametrize(
    ("model", "planted", "criterion"),
    [
        ("bkt", {"know": "skill", "slip": "level", "forget": "none"}, "validation"),
        ("bkt", {"slip": "skill+level"}, "bic"),
        ("dbn", {"slip_nohelp_massed": "skill"}, "validation"),
        ("decomposition", {"E": "level", "A": "skill"}, "validation"),
    ],
)
def test_a_planted_parameterization_is_found(simulated, model, planted, criterion):
    log = simulated(model, planted, students=100 if model == "decomposition" else 800)
    best = knowzones.search(log, model, ["skill", "level"], criterion=criterion, beam=1).best
    pooled = dict.fromkeys(best.splits, "none") | ({"forget": "0"} if model == "bkt" else {})
    assert best.splits == pooled | planted


def test_the_result_does_not_depend_on_how_the_work_is_divided(simulated):
    log = simulated(splits={"know": "skill", "guess": "level"}, students=100)
    whole = Search(plan_of(log, by=["skill", "level"], folds=2))
    run(whole, threads=3)

    plan, checkpoint = plan_of(log, by=["skill", "level"], folds=2), None
    while tasks := (pieces := Search(plan, checkpoint)).propose():
        some = random.Random(0).sample(tasks, (len(tasks) + 1) // 2)
        results = [through_json(evaluate(plan, through_json(task))) for task in some]
        pieces.tell(results + results)
        checkpoint = through_json(pieces.checkpoint())
    assert pieces.rows == whole.rows
    findings = conclude(pieces)
    assert findings.finished
    assert Findings.from_json(through_json(findings.to_json())).table == findings.table


@pytest.mark.parametrize("stop", [Cancelled, KeyboardInterrupt])
def test_a_stopped_search_keeps_what_was_done(simulated, stop, tmp_path):
    def progress(share, step):
        if step == "Fitted 5 candidates":
            raise stop

    result = knowzones.search(simulated(), progress=progress, out=tmp_path)
    assert (len(result.table), result.finished) == (5, False)
    assert "stopped early" in (tmp_path / "report.html").read_text()


def test_uniform_is_the_papers_table(simulated):
    by = ["student+skill", "level", "student", "condition"]
    table = knowzones.search(simulated("dbn"), "dbn", by, strategy="uniform", holdout="paper").table
    assert table["know"].tolist() == ["none", "condition", "level", "student", "student+skill"]
    assert table["size"].tolist()[:3] == [17, 51, 68]
    rows = (table["bic"] + 2 * table["log_likelihood"]) / table["size"]
    assert np.exp(rows).tolist() == pytest.approx([60 * 2 * 8] * 5)  # The same rows for each.


def test_exhaustive_fits_all_and_size_stops_early(simulated):
    log, by = simulated(), ["skill", "condition"]
    every = knowzones.search(log, by=by, strategy="exhaustive", criterion="bic").table
    assert every["description"].nunique() == len(every) == 3**4
    assert every["bic"].is_monotonic_increasing
    smallest = knowzones.search(log, by=by, strategy="size", criterion="bic").table
    assert len(smallest) < len(every)
    assert sorted(smallest["size"]) == sorted(every["size"])[: len(smallest)]


def test_a_fixed_split_is_left_alone(simulated):
    table = knowzones.search(simulated(), splits={"forget": 0, "slip": "level"}).table
    assert (set(table["forget"]), set(table["slip"])) == ({"0"}, {"level"})


@pytest.mark.parametrize("holdout", ["sequence", "student", "paper"])
def test_test_rows_choose_nothing(simulated, holdout):
    log = simulated(splits={"know": "skill"})
    changed, held = log.copy(), plan_of(log, holdout=holdout).test
    changed.loc[np.isin(held.log.step_of_source_row, held.rows), "correct"] ^= 1
    one, other = (knowzones.search(rows, holdout=holdout).table for rows in (log, changed))
    chosen_by = ["description", "aic", "bic", "validation"]
    assert one[chosen_by].equals(other[chosen_by])
    assert (one["log_loss"] < other["log_loss"]).all()


def test_hold_outs_keep_their_units_whole(simulated):
    def students(practice):
        return set(practice.log.student.codes[practice.rows])

    plan = plan_of(simulated(), holdout="student", folds=3)
    assert not students(plan.training) & students(plan.test)
    assert not any(students(kept) & students(held) for kept, held in plan.folds)
    assert sorted(row for _, held in plan.folds for row in held.rows) == sorted(plan.training.rows)

    log = simulated()
    ranked = plan_of(log[log.index % 8 <= log["skill"]], holdout="paper")
    assert (set(ranked.training.lengths), set(ranked.test.lengths)) == ({4, 2}, {3, 1})


def test_an_answer_held_out_under_one_skill_is_hidden_under_the_other(simulated):
    plan = plan_of(simulated().assign(skill=["a~~b", "a", "b", "c"] * 480))
    seen = plan.log.step[plan.training.rows[plan.training.observed]]
    assert not set(seen) & set(plan.log.step[plan.test.rows])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "dbn", "strategy": "exhaustive"}, r"129,140,163 candidates, about \d+ days"),
        ({"holdout": "student", "folds": 20}, "too few students"),
        ({"holdout": "paper", "folds": 2}, "has no folds"),
        ({"by": ["0.5"]}, "no column '0.5'"),
        ({"splits": {"all": "skill"}}, "nothing to search"),
    ],
)
def test_bad_searches_are_refused(simulated, options, message):
    with pytest.raises(InputError, match=message):
        knowzones.search(simulated(students=15), **options)


def test_planning_and_reporting_need_no_numba():
    modules = "knowzones.engine.tracing.search, knowzones.reports.tracing"
    code = f"import sys, {modules}; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
