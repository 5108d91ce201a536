from concurrent.futures import ThreadPoolExecutor

import pytest

from knowzones import InputError
from knowzones.engine.actr.jit import KERNEL
from knowzones.engine.actr.model import Condition
from knowzones.engine.actr.parameters import Parameter, value_of
from knowzones.engine.actr.simulator import Simulator
from knowzones.engine.actr.tally import RunLimits
from knowzones.engine.progress import Cancelled
from knowzones.formats.actr import parse_model
from tests.actr.rules import FAN, IMAGINE_AND_STORE, ONE, SPREAD, TWO, YES_NO, Rule, ask, p, say

NOISY = ":esc t :egs 0.5 :ans 0.5"
SPIN = p("spin", "next", "", "next")
SOMETIMES_ENDLESS = say("yes") + p("stray", "start", "", "next") + SPIN
BREED = "(p breed =goal> ==> +goal> x =goal)"


def model(body, sgp="", goal="", version=7):
    return parse_model(Rule(body, "", sgp=sgp, goal=goal).text, "m.lisp", version)


def answers(simulator):
    return {" ".join(labels) for labels in simulator.run(100).outcomes}


def test_results_depend_on_the_seed_alone():
    simulator = Simulator(model(TWO + ask() + say("blue"), NOISY))
    whole = simulator.run(30_000, seed=1)
    with ThreadPoolExecutor(3) as pool:
        tallies = list(pool.map(lambda n: simulator.run(30_000, seed=1, threads=n), [1, 2, 5]))
    assert tallies == [whole] * 3
    assert simulator.run(30_000, seed=2) != whole
    head, tail = simulator.run(999, seed=1), simulator.run(29_001, seed=1, first=999)
    assert {
        key: times.plus(tail.outcomes[key]) for key, times in head.outcomes.items()
    } == whole.outcomes


def test_a_trace_is_of_the_run_that_was_counted():
    simulator = Simulator(model(TWO + ask(), NOISY))
    for run in range(20):
        (((answer,), times),) = simulator.run(1, seed=3, first=run).outcomes.items()
        events = simulator.trace(seed=3, run=run)
        assert f"MOD-BUFFER-CHUNK GOAL (state done answer {answer})" in [e.text for e in events]
        assert events[-1].time == times.mean


@pytest.mark.parametrize(
    ("parameter", "value", "written", "version"),
    [
        (Parameter(":ANS"), 2, "(sgp :ans 2)", 7),
        (Parameter("blc"), 1, "(sgp :blc 1)", 7),
        (Parameter("ut"), 0.5, "(sgp :ut 0.5)", 7),
        (Parameter("u", ("Ask",)), 1, "(spp ask :u 1)", 7),
        (Parameter("at", ("ask",)), 0.2, "(spp ask :at 0.2)", 7),
        (Parameter("p", ("ask",)), 0.95, "(spp ask :p 0.95)", 5),
        (Parameter("c", ("ask",)), 1, "(spp ask :c 1)", 5),
        (Parameter("base-level", ("f",)), 1, "(sdp f :base-level 1)", 7),
        (Parameter("similarity", ("red", "pink")), -0.1, "(set-similarities (pink red -0.1))", 7),
        (Parameter("sji", ("red", "f")), 3, "(add-sji (red f 3))", 7),
    ],
    ids=str,
)
def test_varying_a_parameter_is_the_same_as_writing_it(parameter, value, written, version):
    body, sgp = FAN + ask("extra pink") + say("blue"), f"{SPREAD} {NOISY} :mp 1"
    plain, edited = (model(text, sgp, "x red", version) for text in (body, body + written))
    simulator = Simulator(plain, vary=[parameter])
    before = simulator.run(500)

    assert value_of(edited, parameter) == value
    assert simulator.run(500, values=[value]) == Simulator(edited).run(500) != before
    assert simulator.run(500) == simulator.run(500, values=[value_of(plain, parameter)]) == before


def test_a_parameter_outside_its_range_or_the_model_is_refused():
    with pytest.raises(InputError, match=":egs cannot be -1"):
        Simulator(model(YES_NO), vary=[Parameter("egs")]).run(1, values=[-1])
    with pytest.raises(InputError, match="Did you mean say-yes"):
        Simulator(model(YES_NO), vary=[Parameter("u", ("say-yse",))])


def test_conditions_variants_and_outcome_slots():
    choice = model(YES_NO + say("=x", "x =x") + "(define-chunks (h state start x 7))")
    assert answers(Simulator(choice, Condition(goal="H"))) == {"7"}
    assert answers(Simulator(choice, Condition(slots={"X": "Novel"}))) == {"novel"}
    assert answers(Simulator(choice, Condition("h", {"x": None}))) == {"no"}
    assert answers(Simulator(choice, Condition(off=["say-no"]), ["state", "answer"])) == {
        "done yes"
    }
    assert answers(Simulator(choice.without(productions=["say-no"]))) == {"yes"}
    assert answers(Simulator(model(TWO + ask()).without(chunks=["f1"]))) == {"no"}
    imagined = model(p("go", "start", "", "done", "+imaginal> val red"))
    assert answers(Simulator(imagined, outcome=["imaginal.val"])) == {"red"}


def test_usage_tells_rivals_from_book_keeping():
    body = ONE.replace("yes", "no") + IMAGINE_AND_STORE + ask(state="last") + say("blue")
    usage = Simulator(model(body, f"{SPREAD} {NOISY}", "x yes")).usage(200)
    tried, new = usage.fired["imagine"], "(key 1 val yes)"

    assert usage.contested == {"imagine": 200, "say-blue": 200}
    assert usage.companions["store"] == {"imagine", "store", "ask", "say-v"}
    assert usage.made == {new}
    assert usage.chunks["f"].competed == usage.chunks["yes"].spread == tried
    assert usage.chunks["f"].retrieved + usage.chunks[new].retrieved == tried


@pytest.mark.parametrize(
    ("body", "sgp", "words"),
    [
        (p("stray", "start", "", "next") + SPIN, "", "line 7: .* endless loop, firing spin again"),
        (p("spin", "start", "", "start"), ":dat 0", "limit of 10,000 productions"),
        (BREED, "", "makes chunks without end, firing breed.* 1,000 new chunks"),
        (ask(), ":esc t :rt -1000", "does not end in time .* 86,400 s of model time"),
    ],
)
def test_a_model_that_never_ends_is_given_up_after_a_few_runs(body, sgp, words):
    simulator = Simulator(model(body, sgp))
    tally = simulator.run(10**9)
    assert tally.runs <= 64
    with pytest.raises(InputError, match=words):
        simulator.refuse_endless(tally)


def test_runs_that_hit_a_limit_are_counted_until_patience_ends():
    simulator = Simulator(model(SOMETIMES_ENDLESS, NOISY), limits=RunLimits(100, patience=10**7))
    tally = simulator.run(1_000)
    assert (
        tally.capped["steps"].runs
        == 1_000 - tally.outcomes["yes",].runs
        == pytest.approx(500, abs=64)
    )
    stopped = simulator.run(10**9)
    assert stopped.runs < 10**5
    assert simulator.run(10**9, threads=3) == stopped


def test_a_long_simulation_can_be_cancelled():
    def cancel(share, step):
        if share > 1e-4:
            raise Cancelled

    with pytest.raises(Cancelled):
        Simulator(model(YES_NO)).run(10**9, threads=2, progress=cancel)


def test_numba_still_lets_the_kernel_do_without_reference_counts():
    assert KERNEL.get("_nrt") is False, "The simulator would be many times slower."
