import pandas as pd

import knowzones


def test_a_question_whose_weak_answers_are_tagged_has_no_guess_or_slip():
    students = [f"s{n}" for n in range(20)]
    points = [1] * 10 + [0] * 10
    marks = pd.DataFrame({"student": students, "Q1": points, "Q2": points, "Q3": points})
    skills = pd.DataFrame({"question": ["Q1", "Q2", "Q3"], "concept": "Loops"})
    tagged = {"student": [*students[10:], "s19"], "question": ["Q1"] * 10 + ["Q2"]}
    tags = pd.DataFrame(tagged | {"concept": "Loops", "shown": "no"})
    found = knowzones.assess(marks, skills, tags=tags).questions
    assert found.marks.tolist() == [10, 19, 20]
    assert found.guess.isna().tolist() == found.slip.isna().tolist() == [True, False, False]
