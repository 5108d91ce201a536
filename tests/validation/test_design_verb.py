import json

import pandas as pd
import pytest
from click.testing import CliRunner

import knowzones
from knowzones.cli import main

MAP = "question,concept,level,max\nQ1,Loops,2,\nQ2,Sorting,3,5\nQ3,arrays,2,\n"
LINKS = "prerequisite,concept,level\nArrays,Sorting,3\nLoops,Recursion,2\nBits,Arrays,2\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.csv").write_text(MAP)
    (tmp_path / "links.csv").write_text(LINKS)


def test_a_draft_has_a_footprint_without_marks():
    footprint = knowzones.design("map.csv", "links.csv").footprint
    assert footprint.to_numpy().tolist() == [[2, 2, 1, 1, 4, 4], [3, 1, 0, 0, 1, 1]]


def test_the_worked_example(shared):
    folder = shared / "exams" / "slide31"
    summary = knowzones.design(folder / "map.csv", folder / "links.csv").summary
    assert [summary[kind] for kind in ("verified", "derived", "potential")] == [4, 5, 1]


def test_the_command_writes_a_map_that_assess_takes(tmp_path):
    options = "design --map map.csv --links links.csv --out draft --questions"
    assert "Footprint: 5 of 5 skills" in CliRunner().invoke(main, f"{options} 2").output
    marks = pd.DataFrame({"student": ["a"], "Q2": [4], "Q1": [1]})
    result = knowzones.assess(marks, "draft/chosen-map.csv", "links.csv", prior=0.5, out="out")
    assert sorted(result.zones.zone) == ["DKS", "DKS", "PKS", "VKS", "VKS"]
    assert result.validation.comparison("a").direct.tolist() == [0.9, 0.9]
    assert json.loads((tmp_path / "out/summary.json").read_text())["validation"]["answers"] == 2
    assert "Do the zones match" in (tmp_path / "out/report.html").read_text()

    refused = CliRunner().invoke(main, f"{options} 4")
    assert (refused.exit_code, "from 1 to 3 questions" in refused.output) == (2, True)
