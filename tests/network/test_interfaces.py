"""The network method as `assess`, the command and a course's runs offer it."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from django.urls import reverse

import knowzones
from knowzones import cli
from knowzones.apps.inference import api as inference
from knowzones.engine.zones.assessment import Settings, infer
from knowzones.engine.zones.network.posterior import posterior
from tests.inference.small_course import SmallCourse

MARKS = "student,Q1,Q2,Q3\nal,1,1,\nbo,0,0,\ncy,1,,\n"
MAP = "question,concept\nQ1,Loops\nQ2,Loops\nQ3,Loops\n"


def assess(marks=MARKS, **options):
    return knowzones.assess(pd.read_csv(StringIO(marks)), pd.read_csv(StringIO(MAP)), **options)


def test_predicts_each_blank_cell():
    found = assess().predictions
    assert list(found) == ["student", "question", "probability"]
    chance = found.set_index(["student", "question"]).probability
    assert list(chance.index) == [("al", "Q3"), ("bo", "Q3"), ("cy", "Q2"), ("cy", "Q3")]
    assert chance["al", "Q3"] > chance["cy", "Q3"] > 0.5 > chance["bo", "Q3"]


def test_a_question_with_no_marks_has_no_guess_or_slip():
    found = assess().questions
    assert found.marks.tolist() == [3, 2, 0]
    assert found.guess.isna().tolist() == found.slip.isna().tolist() == [False, False, True]


def test_a_prior_or_an_error_means_the_published_method():
    assert assess().settings.method == "network"
    assert assess(prior=0.25).settings == Settings("published", 0.25)
    with pytest.raises(knowzones.InputError, match="settings of the published method"):
        assess(method="network", error=0.2)
    with pytest.raises(knowzones.InputError, match="come from the network method"):
        assess(method="published", predict=True)


def test_the_command_writes_predictions_rates_and_notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "marks.csv").write_text(MARKS)
    (tmp_path / "map.csv").write_text(MAP)
    command = ["assess", "--marks=marks.csv", "--map=map.csv", "--predict", "--out=out"]
    assert "Only 3 students" in CliRunner().invoke(cli.main, command).stderr
    assert len(pd.read_csv("out/predictions.csv")) == 4
    assert list(pd.read_csv("out/questions.csv")) == ["question", "marks", "guess", "slip"]
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "Only 3 students" in report
    assert "Guess" in report


def test_a_run_keeps_what_it_learnt(course, run_jobs, client_of, instructor):
    small = SmallCourse(course)
    run_jobs()
    result = inference.status_of(course).result
    stored, fresh = result.assessment, infer(result.assessment.evidence)
    assert np.array_equal(stored.model.rules, fresh.model.rules)
    again = posterior(stored.model, stored.evidence).probabilities
    assert np.array_equal(again, stored.probabilities)
    rates = inference.question_rates(result)[small.questions["Q2"].pk]
    assert rates == (fresh.model.guess[1], fresh.model.slip[1], 3)
    page = client_of(instructor).get(reverse("dashboards:class", args=[course.pk]))
    assert "Only 3 students" in page.text

    inference.change_settings(course, Settings("published"))
    run_jobs()
    assert inference.question_rates(inference.status_of(course).result) == {}
