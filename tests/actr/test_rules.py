import csv
from math import sqrt

import pytest

import knowzones
from knowzones.engine.actr.simulator import Simulator
from knowzones.formats.actr import parse_model
from tests.actr.rules import RULES


@pytest.mark.parametrize("name", RULES)
def test_rule(name):
    rule = RULES[name]
    shares = {rule.shares: 1} if isinstance(rule.shares, str) else rule.shares
    tally = Simulator(parse_model(rule.text, version=rule.version)).run(50_000)

    assert not tally.capped
    assert {outcome for (outcome,) in tally.outcomes} == set(shares)
    for (outcome,), times in tally.outcomes.items():
        share = shares[outcome]
        error = sqrt(share * (1 - share) / tally.runs)
        assert times.runs / tally.runs == pytest.approx(share, abs=4 * error)
        if rule.time is not None:
            assert (times.mean, times.sd) == pytest.approx((rule.time, 0))


def test_every_result_of_official_actr_is_matched_within_four_standard_errors(shared):
    runs, references = 200_000, {}
    with (shared / "actr" / "reference.csv").open() as file:
        for row in csv.DictReader(file):
            references.setdefault(row["model"], {})[row["outcome"]] = row
    assert len(references) == 12

    for name, expected in references.items():
        model, _, goal = name.partition(":")
        result = knowzones.simulate(
            shared / "actr/models" / f"{model}.lisp", runs, goal=goal or None
        )
        assert not result.notices
        assert set(result.outcomes["outcome"]) == set(expected)
        for _, ours in result.outcomes.iterrows():
            theirs = expected[ours["outcome"]]
            count, total, share = int(theirs["count"]), int(theirs["runs"]), ours["proportion"]
            error = sqrt(share * (1 - share) * (1 / total + 1 / runs))
            assert share == pytest.approx(count / total, abs=4 * error), theirs
            error = float(theirs["sd_time"]) * sqrt(1 / count + 1 / ours["count"])
            assert ours["mean_time"] == pytest.approx(
                float(theirs["mean_time"]), abs=4 * error + 1e-9
            )
