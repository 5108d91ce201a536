import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowzones import InputError
from knowzones.engine.actr.model import Condition, Text
from knowzones.engine.actr.simulator import Simulator
from knowzones.engine.actr.tally import RunLimits
from knowzones.formats.actr import parse_model, read_model, read_value
from tests.actr.rules import ANY_FACT, ONE, RULES, TYPED, YES_NO, Rule, ask, say

AS_WRITTEN = """;;; -*- Mode: Lisp -*-  Café's orders (
(in-package :cl-user)
(defvar *answers* '())
(defun run-trial (&optional (n 1))
  "Runs it; returns ) nothing."
  (mapcar #'(lambda (x) `(,x ,@*answers* #\\( #\\" #(1 2))) #+sbcl n #-sbcl nil))
(CLEAR-ALL)
#| an older #| nested |# version: (p broken |#
(Define-Model Orders
  (SGP :ESC T :lf .5 :RT -1d0 :blc 1/2 :trace-detail high :v t :bll nil :ul NIL :show-focus t)
  (chunk-type item "Something on the menu." name (size small))
  (chunk-type (drink (:include item)) (hot t))
  (chunk-type order state answer)
  (define-chunks small (ask) (wait isa chunk))
  (add-dm (TEA "A comment." ISA drink name "Earl \\"Grey\\"") (isa item name "Bun")
          (g isa order state ask))
  (set-all-base-levels 0)
  (P Ask "Find something hot."
     =GOAL> ISA order = state ask ?retrieval> state free - state error
   ==> =goal> state wait +retrieval> ISA drink)
  (p* answer =goal> state wait =retrieval> name =n size =size
   ==> !output! ("One ~a ~s" =size =n) =goal> state nil answer =n !output! =n !stop!)
  (spp) (sdp tea) (sgp :lf) (dm) (declare-buffer-usage goal order :all))
(goal-focus G)
"""


def model(body="", rules=YES_NO, **options):
    return parse_model(Rule(rules + body, "", **options).text, "m.lisp", options.get("version", 7))


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\n"), ("cp1252", "\r\n"), ("utf-16", "\r")]
)
def test_a_model_as_researchers_write_them(tmp_path, encoding, newline):
    path = tmp_path / "orders.lisp"
    path.write_text(AS_WRITTEN, encoding=encoding, newline=newline)
    read = read_model(path)
    simulator = Simulator(read)

    assert read.notices == (
        "Lisp around the model was not run: defvar at line 3, defun at line 4.",
    )
    assert (read.settings["rt"], read.settings["blc"]) == (-1, 0.5)
    assert read.chunks["item0"].slots == {"name": Text("bun"), "size": "small"}
    assert simulator.run(1).outcomes['earl "grey"',].mean == 0.6
    assert 'One SMALL "earl "grey""'.lower() in [e.text.lower() for e in simulator.trace()]


@pytest.mark.parametrize(
    ("written", "utilities"),
    [
        ("(spp :u 2)", [2, 2]),
        ("(spp say-no :at 1 :u 2)", [None, 2]),
        ("(spp say-yes say-no :u 2)", [2, 2]),
        ("(spp (say-yes say-no) :u 2)", [2, 2]),
        ("(spp (say-yes :u 1) (say-no :u 2 :reward 5))", [1, 2]),
        ("(spp ((say-yes say-no) :u 2))", [2, 2]),
        ("(spp say-yes :u :at) (spp (say-yes say-no))", [None, None]),
        ("(spp :u 2) (pdisable say-yes)" + say("red"), [2, None]),
    ],
)
def test_the_forms_of_spp(written, utilities):
    assert [p.parameters.get("u") for p in model(written).productions.values()] == utilities


@pytest.mark.parametrize(
    ("written", "levels"),
    [
        ("(sdp :base-level 2)", [2, 2, None]),
        ("(sdp a :base-level 2 :creation-time -5)", [2, None, None]),
        ("(sdp (a b) :base-level 2)", [2, 2, None]),
        ("(sdp (a :base-level 1) (b :base-level 2))", [1, 2, None]),
        ("(set-all-base-levels 3 -100) (set-base-levels (b 1 -100))", [3, 1, None]),
    ],
)
def test_the_ways_to_set_base_levels(written, levels):
    chunks = model(f"(add-dm (a) (b)) {written} (add-dm (c))").chunks
    assert [chunks[name].base_level for name in "abc"] == levels


def test_sdp_sets_similarities_and_strengths():
    read = model(ONE + "(sdp f :similarities ((red -0.2)) :sjis ((blue . 2)))")
    assert (read.similarities, read.strengths) == ({("f", "red"): -0.2}, {("blue", "f"): 2})


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("(p a =goal> ==> !eval! (delete-file x))", "!eval! is not supported"),
        ("(p a =goal> !bind! =x (+ 1 2) ==>)", "!bind! is not supported"),
        ("(p a =visual-location> ==>)", "the visual-location buffer is not supported"),
        ("(p a ==> +manual> cmd press-key)", "the manual buffer is not supported"),
        ("(p a =goal> x =s =s =t =t 1 ==>)", "=t names a slot, so it must get its value from"),
        ("(p a =goal> x =s =s =s ==>)", "=s cannot be both a slot and its value"),
        ("(p a =goal> ==> =goal> =s 1)", "no condition of a gives =s a value"),
        ("(p a =goal> x 1 =goal> y 1 ==>)", "two =goal> conditions"),
        ("(p a =goal> ==> =goal> x 1 x 2)", "=goal> gives x two values"),
        ("(p a ==> +retrieval> :mp-value 1 :mp-value 2)", "gives :mp-value two values"),
        ("(p a ==> +retrieval> - :recently-retrieved t)", "cannot follow -"),
        ("(p a =goal> x 1 isa task ==>)", "isa must come first"),
        ("(p a =goal> < x nil ==>)", "needs a number"),
        ("(add-dm (green key 1))", "ACT-R has a chunk of its own called green"),
        ("(add-dm (a key b)) (add-dm (b key 1))", "made an empty chunk b when line 8 used"),
        ("(goal-focus-fct (pick))", "goal-focus-fct needs a quoted chunk"),
        ("(p a =goal> x (+ 1 2) ==>)", "(+ ...) is not supported"),
        ("(p a =goal> ==> =goal> x =y)", "no condition of a gives =y a value"),
        ("(p a =goal> ==> =imaginal> x 1)", "must test =imaginal>"),
        ("(p a =goal> ==> =goal> x)", "x is neither a chunk nor a slot with a value"),
        ("(p a =goal> ==> +goal> - x 1)", "a slot can only be set"),
        ("(p a =goal> isa tsk ==>)", "isa tsk"),
        ("(p a ?goal> preparation free ==>)", "?goal> preparation free"),
        ("(p a =goal> x 1)", "must have one ==>"),
        ("(p a =goal> ==> =goal> x 1", "unbalanced brackets: (p ...) is never closed"),
        ("(sgp :bll 0.5)", "base-level learning"),
        ("(sgp :ul t)", "utility learning"),
        ("(sgp :epl t)", "production learning"),
        ("(sgp :vpft t)", "random production times"),
        ('(sgp :sim-hook "f")', ":sim-hook"),
        ("(sgp :egs -1)", ":egs must be from 0"),
        ("(sgp :lf *latency*)", ":lf must be a number"),
        ("(sgp :lf #.(random 1))", "#. is not supported"),
        ("(sgp :rt 1e999)", "too large"),
        ("(sgp :rtt 1)", ":rtt is not supported"),
        ("(spp say-yes :p 0.9)", "belongs to ACT-R 5"),
        ("(spp say-maybe :u 1)", "no production called say-maybe"),
        ("(set-base-levels (red 1))", "no chunk in memory called red"),
        ("(set-similarities (red rose -0.1))", "no chunk called rose"),
        ("(add-dm (g))", "already defined at line 5"),
        ("(add-dm (f isa fact key))", "a slot has no value"),
        ("(dotimes (i 5) (add-dm-fct (list i)))", "dotimes is not supported"),
        ("(print (delete-file x))", "print is not supported"),
        ('(p a =goal> x "open ==>)', 'this " is never closed'),
        ("#| open", "comment is never closed"),
        pytest.param("(" * 200_000, "nested deeper than the limit of 100", id="brackets"),
        pytest.param("'" * 200_000, "nested deeper than the limit of 100", id="quotes"),
    ],
)
def test_a_refusal_names_the_construct_and_its_line(written, words):
    with pytest.raises(InputError, match=re.escape(words)) as refused:
        model(written)
    assert str(refused.value).startswith("m.lisp, line 8: ")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no productions"),
        ("(p a ==>)\n)", r"line 2: unbalanced brackets: this \) closes nothing"),
        ("(define-model a) (define-model b)", "second define-model"),
        ('(load "other.lisp")', "load is not supported"),
        (";" * 1_000_001, "limit of 1 MB"),
        ("".join(f"(p p{n} ==>)" for n in range(2_001)), "limit of 2,000 productions"),
        (f"(add-dm {'(x 1)' * 20_001})(p a ==>)", "limit of 20,000 chunks"),
        (f"(chunk-type a {' '.join(f's{n}' for n in range(501))})", "limit of 500 slots"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_model_or_too_large(text, words):
    with pytest.raises(InputError, match=words):
        parse_model(text)


def test_signs_of_an_older_version_are_told_only_under_version_7():
    assert model().notices == ()
    assert ":mas but not :ga" in model(sgp=":mas 2").notices[0]
    assert (
        "isa fact in ask may also match a chunk of type task" in model(TYPED, ANY_FACT).notices[0]
    )
    assert model(TYPED + ask("isa fact key 2")).notices == ()
    assert model(TYPED, ANY_FACT, sgp=":mas 2", version=6).notices == ()
    assert "ACT-R 5" in parse_model("(p a ==> !stop!)").notices[0]
    with pytest.raises(InputError, match="ACT-R 5 has no imaginal"):
        model("(p a ==> +imaginal>)", version=5)


def test_likely_slips_are_pointed_out():
    assert model(say("yess", "stat start")).notices == (
        "Undefined names became chunks outside memory: yess.",
        "No chunk-type has these slots: stat.",
    )


def test_a_goal_may_be_defined_where_it_is_set():
    read = parse_model("(p a ==>) (goal-focus-fct (car (define-chunks (x 1))))")
    assert read.chunks[read.start["goal"]].slots == {"x": 1}


@pytest.mark.parametrize("value", ["3", "state"])
def test_a_variable_that_names_no_slot_of_its_own_is_refused_when_it_fires(value):
    sets = "(p set =goal> state start x =s ==> =goal> state done =s 1) (spp set :u 1)"
    with pytest.raises(InputError, match="line 8: in set a variable stands for a slot"):
        Simulator(model(sets), Condition(slots={"x": read_value(value)})).run(10)


def test_a_value_alone():
    assert [*map(read_value, ["5", "Yes", '"A b"', "nil"])] == [5, "yes", Text("a b"), None]
    with pytest.raises(InputError, match="not one name"):
        read_value("a b")


def tokens(text):
    return re.findall(r"[()]|[^\s()]+|\n", text)


TEXTS = [tokens(AS_WRITTEN), *(tokens(rule.text) for rule in RULES.values())]
WORDS = sorted(
    {word for text in TEXTS for word in text} | {"()", "'", "|", "||", "=", "1e9", "-1e9"}
)
EDITS = st.tuples(
    st.floats(0, 1), st.integers(0, 2), st.sampled_from(["", *WORDS]) | st.text(max_size=3)
)


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(TEXTS), st.lists(EDITS, max_size=3), st.sampled_from([5, 6, 7]))
def test_any_text_gives_a_model_that_runs_or_an_input_error(text, edits, version):
    words = list(text)
    for share, length, word in edits:
        at = math.floor(share * len(words))
        words[at : at + length] = [word]
    try:
        read = parse_model(" ".join(words), version=version)
    except InputError:
        return
    simulator = Simulator(read, outcome=read.slots, limits=RunLimits(steps=50))
    try:
        assert simulator.run(3).runs == 3
    except InputError as error:
        if "a variable stands for a slot" not in error.cause:
            raise
    else:
        assert simulator.trace()
