import pytest

from knowzones import InputError
from knowzones.engine.actr.studies.tasks import count
from tests.studies.conftest import CHOICE, study_of

RECALL = """
(define-model recall
  (sgp :esc t :egs 0.5 :ans 0.3 :rt -20 :mas 2 :ga 1)
  (chunk-type task state hint answer)
  (chunk-type fact key side)
  (define-chunks left right yes a b c (task isa task state "start"))
  (add-dm (one isa fact key a side left) (two isa fact key a side right)
          (alone isa fact key b side left) (idle isa fact key c side left))
  (p begin =goal> state "start" ==> =goal> state "pick")
  (p ask-a =goal> state "pick" ==> =goal> state "rest" +retrieval> key a)
  (p pause =goal> state "rest" ==> =goal> state "wait")
  (p ask-b =goal> state "pick" ==> =goal> state "wait" +retrieval> key b)
  (p say-left =goal> state "wait" =retrieval> side left ==> =goal> state "end" answer left)
  (p say-right =goal> state "wait" =retrieval> side right ==> =goal> state "end" answer right)
  (p unreachable =goal> state "never" ==> =goal> state "end")
  (goal-focus task))
"""


def items(text, **keys):
    study = study_of({"m.lisp": text}, models={"M": {"file": "m.lisp", **keys}})
    return {item.name: item for item in count(study, "M")}


def test_each_rule_of_the_count():
    counted = items(RECALL, vary={"egs": [0.1, 1]})
    assert {name: item.count for name, item in counted.items()} == {
        "production begin": 0,
        "production ask-a": 1,
        "production pause": 0,
        "production ask-b": 1,
        "production say-left": 1,
        "production say-right": 1,
        "production unreachable": 0,
        "chunk one": 1,
        "chunk two": 1,
        "chunk alone": 0,
        "chunk idle": 0,
        ":egs": 1,
    }
    assert counted["production begin"].reason.startswith("book-keeping")
    assert counted["production pause"].reason == "always fires together with ask-a"


def test_a_chunk_counts_if_it_can_fail_or_spreads_activation():
    assert items(RECALL, set={"rt": 0})["chunk alone"].reason == "can fail to be retrieved"
    spreading = RECALL.replace('state "start"))', 'state "start" hint left))')
    assert items(spreading)["chunk left"].count == 1


def test_p_and_c_count_twice():
    counted = items(CHOICE, version=5, vary={"p go-left": [0.5, 1], "c go-left": [0, 2]})
    assert (counted["production go-left"].count, counted["production go-right"].count) == (2, 1)


def test_a_utility_and_an_action_time_count_twice():
    counted = items(CHOICE, vary={"u go-left": [0, 1], "at go-left": [0, 2]})
    assert counted["production go-left"][1:3] == (2, "its :at and :u vary")


def test_the_researcher_overrules_the_rules():
    counted = items(RECALL, count={"production Say-Left": 0, "rt": 1})
    assert (counted["production say-left"].count, counted["production say-left"].by_rule) == (0, 1)
    assert counted[":rt"].count == 1


def test_an_endless_model_is_refused():
    with pytest.raises(InputError, match="endless loop"):
        items(CHOICE.replace("state done", "state start"))
