"""The results and rosters among the reference files, against what expected.csv says of them."""

import csv

import numpy as np
import pytest

from knowzones.formats import ReadOptions, Source, read

NAN = np.nan


@pytest.fixture
def file(shared):
    def reading(name, **answers):
        return read(Source.of(shared / "files" / name), ReadOptions(answers=answers))

    return reading


def test_counts(shared, file):
    with (shared / "files" / "expected.csv").open(encoding="utf-8") as lines:
        rows = [row for row in csv.DictReader(lines) if row["students"]]
    assert rows
    for row in rows:
        found = file(row["file"])
        expected = int(row["students"]), int(row["questions"] or 0)
        assert (len(found.students), len(found.questions)) == expected, row["file"]


@pytest.mark.parametrize(
    ("name", "maxima", "points", "asked"),
    [
        ("canvas_classic_student_analysis.csv", [1, 4, 1], [[1, 4, 1], [0, 0, NAN]], []),
        ("canvas_new_quizzes_student_analysis.csv", [1, None], [[1, 3], [0, 0]], ["max:Q2"]),
        ("moodle_quiz_grades.csv", [2, 8], [[2, 8], [2, NAN], [NAN, NAN]], []),
        ("moodle_quiz_responses.csv", [None] * 3, [[NAN] * 3] * 2, []),
        (
            "gradescope_assignment_scores.csv",
            [1, 2.5, 1.5],
            [[1, 2.5, 1.5], [0, NAN, NAN], [NAN] * 3],
            [],
        ),
        ("gradescope_evaluations.zip", [4, 3], [[4, 3], [1.5, 1], [0, NAN]], ["rubric"]),
        ("blackboard_results_utf16.csv", [1, 4], [[1, 3.5], [1, NAN]], []),
        ("google_forms.csv", [1], [[1], [0]], []),
        ("microsoft_forms.xlsx", [1], [[1], [0]], []),
        ("zipgrade_full.csv", [1, 1], [[1, 1], [1, 0]], ["versions"]),
        ("marks_after_excel.csv", [1], [[1], [0], [NAN]], ["twice:123"]),
    ],
)
def test_marks(file, name, maxima, points, asked):
    found = file(f"made/{name}")
    assert [question.maximum for question in found.questions] == maxima
    np.testing.assert_array_equal(found.points(), points)
    assert [decision.key for decision in found.open_decisions] == asked


@pytest.mark.parametrize(
    ("name", "student", "totals", "maxima"),
    [
        ("public/canvas_gradebook/canvas.csv", "A22222222", [10, 22.5, 28], [10, 24, 30]),
        ("public/canvas_gradebook/canvas.csv", "a10000000", [10, 24, 29], [10, 24, 30]),
        ("public/gradescope_course/scope.csv", "0123456789S", [1, None, 3, 4], [1, 2, 3, 4]),
        ("public/gradescope_course/scope.csv", "0000056789S", [None, 1, 3, 4], [1, 2, 3, 4]),
        ("public/gradescope_course/not_linked.csv", "214359068", [2, None], [12, 1]),
        ("public/blackboard_gradecenter/01.tsv", "jmcgurk", [0], [10]),
        ("public/blackboard_gradecenter/01.tsv", "sotoole", [3], [10]),
        ("made/canvas_gradebook_semicolon.csv", "00123", [22.5, None], [24, 10]),
        ("made/canvas_gradebook_semicolon.csv", "00456", [0, None], [24, 10]),
        ("made/canvas_gradebook_semicolon.csv", "gil", [None, 7], [24, 10]),
    ],
)
def test_totals(file, name, student, totals, maxima):
    found = file(name)
    at = [each.id for each in found.students].index(student)
    assert [each.totals[at] for each in found.assignments] == totals
    assert [each.maximum for each in found.assignments] == maxima
    assert "totals only" in found.notices[-1]


def test_details(file):
    first = file("made/canvas_classic_student_analysis.csv", attempts="first")
    assert first.points()[0].tolist() == [0, 1.5, 0.5]
    assert file("made/gradescope_assignment_scores.csv").questions[0].text == "Cost: worst case"
    rubric = file(
        "made/gradescope_evaluations.zip", **{"item:Q2:3": "not-shown", "skill:Q2:3": "O"}
    )
    assert [item.points for item in rubric.rubric] == [1, 3, 0, 0, -1, -2]
    assert rubric.questions[0].suggested_concepts == ("Selection sort",)
    assert [(rubric.students[tag.student].id, tag.shown) for tag in rubric.tags] == [
        ("00456", False)
    ]
    assert [s.id for s in file("made/microsoft_forms.xlsx").students] == ["00123", "456"]
    assert [a.text for a in file("made/zipgrade_full.csv").answers if a.student] == ["BD"]
    names = [student.name for student in file("made/roster_cp1252.csv").students]
    assert names[1:] == ["O'Beta, Zoë", "Gamma, Gil", "Gamma, Gil"]
    plom = {s.id: s.name for s in file("public/roster_plom/cl_errs.csv").students}
    assert (plom["10050380"], plom["10399145"][-2:], plom["2"]) == (
        "Fink, Iris",
        "漢字",
        "Titus, Ruben",
    )
