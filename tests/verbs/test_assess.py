import dataclasses
import json
from pathlib import Path

import pandas as pd
import pytest

import knowzones
from knowzones import InputError

FILES = {
    "marks": "student,Q1,Q2\n007,1,4\nbo,0,\n",
    "map": "question,concept,level,max\nQ1,Loops,2,1\nQ2,Sorting,3,5\n",
    "links": "prerequisite,concept,level\nArrays,Sorting,3\nLoops,Recursion,2\n",
}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def assess(exams=None, options=None, **texts):
    files = {kind: saved(f"{kind}.csv", text) for kind, text in (FILES | texts).items()}
    if exams:
        files["marks"] = [saved(f"{name}.csv", text) for name, text in exams.items()]
    return knowzones.assess(**files, **options or {})


def zones_of(result, student):
    rows = result.zones[result.zones.student == student]
    return dict(zip(rows.concept, rows.zone, strict=True))


def test_gives_each_student_and_skill_a_zone_a_probability_and_a_reason():
    result = assess(options={"method": "published"})
    assert list(result.zones) == ["student", "concept", "level", "zone", "probability", "basis"]
    assert zones_of(result, "007") == {
        "Loops": "VKS",
        "Sorting": "VKS",
        "Arrays": "DKS",
        "Recursion": "PKS",
    }
    assert zones_of(result, "bo") == {
        "Loops": "VNS",
        "Sorting": "NONE",
        "Arrays": "NONE",
        "Recursion": "PNS",
    }
    first = result.zones.iloc[0]
    assert (first.level, first.probability) == (2, 0.9)
    assert "Q1" in first.basis
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.zones = None


def test_totals_agree_with_the_zones():
    result = assess(options={"method": "published"})
    assert result.by_skill.iloc[0][["concept", "VKS", "VNS", "probability"]].tolist() == [
        "Loops",
        1,
        1,
        0.5,
    ]
    assert result.by_student.VKS.tolist() == [2, 0]
    assert result.by_student.probability_DKS.isna().tolist() == [False, True]
    for zone, rows in result.zones.groupby("zone"):
        assert result.summary["zones"][zone]["count"] == len(rows)
        mean = result.summary["zones"][zone]["mean_probability"]
        assert mean == pytest.approx(rows.probability.mean(), abs=1e-5)


def test_data_frames_give_what_files_give():
    from_files = assess()
    frames = {kind: pd.read_csv(f"{kind}.csv", dtype={"student": str}) for kind in FILES}
    pd.testing.assert_frame_equal(knowzones.assess(**frames).zones, from_files.zones)


def test_the_folder_holds_what_the_result_holds():
    result = assess(options={"out": "a/b"})
    written = pd.read_csv("a/b/zones.csv", dtype={"student": str})
    assert written.to_numpy().tolist() == result.zones.to_numpy().tolist()
    assert json.loads(Path("a/b/summary.json").read_text())["zones"] == result.summary["zones"]
    result.write("again")
    for file in Path("a/b").iterdir():
        assert file.read_bytes() == Path("again", file.name).read_bytes()


def test_names_match_whatever_their_case_and_spacing():
    clean = assess()
    loose = assess(
        marks="student, q1 ,q2\n007,1,4\nbo,0,\n",
        links="prerequisite,concept,level\nArrays, SORTING,3\nloops,Recursion,2\n",
    )
    pd.testing.assert_frame_equal(loose.zones, clean.zones)


def test_a_tag_stands_in_for_the_mark():
    result = assess(tags="student,question,concept,level,shown\nBO,q1,loops,2,yes\n")
    assert zones_of(result, "bo")["Loops"] == "VKS"
    assert result.summary["students"] == 2


def test_a_question_that_nobody_answered_still_brings_its_skills():
    result = assess(map=FILES["map"] + "Q3,Heaps,2,1\n")
    assert zones_of(result, "007")["Heaps"] == "NONE"
    assert "map.csv: no marks were given for Q3." in result.notices


def test_an_absent_student_has_no_gaps():
    result = assess(marks=FILES["marks"] + "cy,,\n")
    assert set(zones_of(result, "cy").values()) == {"NONE"}
    assert result.notices == ("marks.csv: these students have no marks: cy.",)


def test_the_maps_pass_share_is_used():
    result = assess(map="question,concept,level,max,pass\nQ1,Loops,2,1,\nQ2,Sorting,3,5,0.9\n")
    assert zones_of(result, "007")["Sorting"] == "VNS"


def test_undated_exams_count_in_the_order_given():
    passed, failed = "student,Q1\nbo,1\n", "student,Q1\nBo,0\ncy,1\n"
    result = assess({"first": passed, "second": failed})
    assert zones_of(result, "bo")["Loops"] == "VNS"
    assert result.summary["exams"] == ["first", "second"]
    assert "second.csv: these students are in no earlier file: cy." in result.notices
    assert zones_of(assess({"second": failed, "first": passed}), "Bo")["Loops"] == "VKS"


def test_a_row_that_names_two_students_is_refused():
    first = "id,email,Q1\n1,ana@example.edu,1\n2,bo@example.edu,0\n"
    with pytest.raises(
        InputError, match=r"second.csv, row 2: .*different students.*“1”, but .*“2”"
    ):
        assess({"first": first, "second": "id,email,Q1\n1,bo@example.edu,0\n"})


def test_dated_exams_count_in_the_order_of_their_dates():
    header = "student,question,score,exam,date\n"
    final, quiz = "bo,Q1,1,Final,2026-06-01\n", "bo,Q1,0,Quiz,2026-02-01\n"
    for result in (
        assess(marks=header + final + quiz),
        assess({"a": header + final, "b": header + quiz}),
    ):
        assert result.summary["exams"] == ["Quiz", "Final"]
        assert zones_of(result, "bo")["Loops"] == "VKS"


BY_EXAM = "exam,question,concept,max\nQuiz,Q1,Loops,2\nFinal,Q1,Heaps,10\n"


def test_a_map_tells_apart_two_exams_questions_of_one_name():
    for exams in (
        {"quiz": "student,Q1\nbo,2\n", "final": "student,Q1\nbo,3\n"},
        {"term": "student,exam,question,score\nbo,quiz,Q1,2\nbo,final,Q1,3\n"},
    ):
        result = assess(exams, map=BY_EXAM)
        assert zones_of(result, "bo").items() >= {"Loops": "VKS", "Heaps": "VNS"}.items()


TAGS = "student,question,concept,level,shown\n"
LONG = "student,question,score,max,exam\n"


@pytest.mark.parametrize(
    ("texts", "file", "place", "words"),
    [
        ({"marks": "student,Q1,Q9\nbo,1,7\n"}, "marks.csv", "row 1", "“Q9” is not in map.csv"),
        ({"marks": "student,Q1,Q2\nal,1,4\nbo,1,7\n"}, "marks.csv", "row 3", "maximum"),
        ({"marks": "student,Q1\nbo,1\nbo,0\n"}, "marks.csv", "row 3", "bo"),
        ({"marks": LONG + "bo,Q2,3,4,Quiz\n"}, "marks.csv", "row 2", "out of 5 in map.csv"),
        ({"map": "question,concept\nQ1,Loops\nQ2,Sorting\n"}, "marks.csv", "", "Q2"),
        ({"map": BY_EXAM, "marks": "student,Q1\nbo,1\n"}, "marks.csv", "row 1", "(Quiz, Final)"),
        ({"links": "prerequisite,concept\nA,B\nb,a\n"}, "links.csv", "row", "cycle"),
        ({"tags": TAGS + "bo,Q2,Sorting,2,1\n"}, "tags.csv", "row 2", "tests Sorting (Apply)"),
        ({"tags": TAGS + "bo,Q7,Loops,2,1\n"}, "tags.csv", "row 2", "“Q7” is not in map.csv"),
        ({"marks": ""}, "marks.csv", "", "empty"),
        ({"marks": FILES["links"]}, "marks.csv", "", "links"),
        ({"exams": {"a": FILES["marks"], "b": FILES["marks"]}}, "b.csv", "", "given twice"),
        (
            {"exams": {"a": LONG + "bo,Q2,3,5,Quiz\n", "b": LONG + "bo,Q2,1,5,quiz\n"}},
            "b.csv",
            "row 2",
            "in an earlier file too",
        ),
        (
            {
                "exams": {"a": "student,Q1\nbo,1\n", "b": "student,Q1\nbo,0\n"},
                "tags": TAGS + "bo,Q1,Loops,2,1\n",
            },
            "tags.csv",
            "row 2",
            "several exams (a, b)",
        ),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(texts, file, place, words):
    with pytest.raises(InputError) as caught:
        assess(**texts, options={"out": "new/results"})
    assert caught.value.file == file
    assert place in caught.value.place
    assert words in caught.value.cause
    assert not Path("new").exists()


def test_progress_only_rises():
    shares = []
    assess(options={"out": "out", "progress": lambda share, step: shares.append(share)})
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize(("prior", "expected"), [(0.25, 0.57), (0.5, 0.80), (0.75, 0.92)])
def test_the_published_example(shared, prior, expected):
    files = {kind: shared / "exams" / "slide31" / f"{kind}.csv" for kind in FILES}
    zones = knowzones.assess(**files, method="published", prior=prior, error=0.2).zones
    skill = zones.set_index(["student", "concept", "level"]).sort_index()
    assert skill.zone["perfect", "C8", 5] == "PKS"
    assert skill.probability["R32", "C8", 5] == pytest.approx(expected, abs=0.005)


def test_the_report_names_a_students_gaps_from_where_they_start():
    assess(
        marks="student,Q1,Q2\nana,0,0\nbo,1,0\ncy,1,0\n",
        map="question,concept\nQ1,Loops\nQ2,Recursion\n",
        links="prerequisite,concept\nLoops,Recursion\n",
        options={"out": "out"},
    )
    assert "Loops, Recursion" in Path("out/report.html").read_text(encoding="utf-8")
