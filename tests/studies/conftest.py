"""A study small enough to reason about: two productions, and which of them fires."""

import pytest

from knowzones.formats import Source
from knowzones.formats.studies import study_from

CHOICE = """
(define-model choice
  (sgp :esc t :egs 0.5)
  (chunk-type task state hint answer)
  (define-chunks start pick done left right yes (task isa task state start))
  (p begin =goal> state start ==> =goal> state pick)
  (p go-left =goal> state pick ==> =goal> state done answer left)
  (p go-right =goal> state pick ==> =goal> state done answer right)
  (p take-hint =goal> state pick hint yes ==> =goal> state done answer right)
  (goal-focus task))
"""
COUNTS = (
    "condition,outcome,count\nplain,left,150\nplain,right,50\nhinted,left,40\nhinted,right,160\n"
)


def settings(**changes):
    return {
        "data": "data.csv",
        "starts": 2,
        "final_runs": 20_000,
        "recovery": 0,
        "conditions": {"plain": {}, "hinted": {"slots": {"hint": "yes"}}},
        "models": {
            "HINT": {"file": "choice.lisp", "vary": {"u go-left": [-3, 3], "u take-hint": [-3, 5]}},
            "DEAF": {"variant_of": "HINT", "without_productions": ["take-hint"]},
        },
    } | changes


def study_of(files=None, **changes):
    texts = {"choice.lisp": CHOICE, "data.csv": COUNTS} | (files or {})
    return study_from(settings(**changes), lambda name: Source(name, texts[name].encode()))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "choice.lisp").write_text(CHOICE)
    (tmp_path / "data.csv").write_text(COUNTS)
    monkeypatch.chdir(tmp_path)
    return tmp_path
