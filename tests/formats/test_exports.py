import csv
import io
import random

import numpy as np
import pytest
import xlsxwriter
from click.testing import CliRunner

import knowzones
from knowzones.cli import main
from knowzones.errors import InputError
from knowzones.formats import ReadOptions, Source, preview, preview_together, read
from tests.formats.samples import EXPORTS, RUBRIC, evaluations, export, zipped

NAN = np.nan
RESULTS = [
    *("canvas-classic", "canvas-new-quizzes", "moodle-grades", "gradescope-scores"),
    *("blackboard-results", "blackboard-long", "brightspace-attempts"),
    *("google-forms", "microsoft-forms"),
]
GRADEBOOKS = [
    *("canvas-gradebook", "gradescope-course", "blackboard-grade-center"),
    *("brightspace-grades", "moodle-gradebook"),
]


def source(data, name="f.csv"):
    return Source(name, data.encode() if isinstance(data, str) else data)


def reading(data, answers=None, **options):
    return read(source(data), ReadOptions(answers=answers or {}, **options))


def assert_points(found, expected):
    np.testing.assert_array_equal(found.points(), expected)


def asked(found):
    return [decision.key for decision in found.open_decisions]


def resaved(text):
    """As a French spreadsheet would, under a title and with its headers in capitals."""
    header, *rows = csv.reader(io.StringIO(text))
    rows = [[c.replace(".", ",") if c.replace(".", "").isdigit() else c for c in r] for r in rows]
    file = io.StringIO()
    csv.writer(file, delimiter=";").writerows([["Quiz 1"], [], map(str.upper, header), [], *rows])
    return file.getvalue().encode("cp1252")


@pytest.mark.parametrize("save", [str, resaved, lambda text: zipped({"quiz.csv": text})])
@pytest.mark.parametrize("name", RESULTS)
def test_every_platform_gives_the_same_marks(name, save):
    found = reading(save(export(name)), maxima={"Q1": 2, "Q2": 3}).settled()
    assert found.format == name.replace("long", "results")
    assert [student.id for student in found.students] == ["0429", "0430"]
    assert [(q.name, q.maximum) for q in found.questions] == [("Q1", 2), ("Q2", 3)]
    assert_points(found, [[2, 0.5], [0, NAN]])


@pytest.mark.parametrize("save", [str, resaved])
@pytest.mark.parametrize("name", GRADEBOOKS)
def test_a_gradebook_is_a_roster_and_says_so(name, save):
    found = reading(save(export(name)))
    assert (found.format, found.kind, found.questions) == (name, "roster", ())
    assert [student.id for student in found.students] == ["0429", "0430"]
    assert [(a.name.lower(), a.totals) for a in found.assignments] == [("quiz (a)", (2.5, None))]
    assert "totals only" in found.notices[-1]
    with pytest.raises(InputError, match="totals only"):
        reading(export(name), kind="marks")


def test_answers_and_questions_are_plain_text():
    assert reading(export("canvas-classic")).answers[0].text == "last, newest"
    assert reading(export("canvas-new-quizzes")).answers[1].text == "1 < 2\n3"
    assert reading(export("blackboard-results")).questions[1].text == "Trace the queue."
    assert reading(export("brightspace-attempts")).answers[0].text == "last"
    assert reading(export("gradescope-scores")).questions[0].text == "Stacks (1 pts each)"


@pytest.mark.parametrize("name", ["canvas-classic", "moodle-grades"])
@pytest.mark.parametrize(("which", "row"), [("", [2, 0.5]), ("first", [0, 3]), ("best", [0, 3])])
def test_one_attempt_counts(name, which, row):
    assert reading(export(name), {"attempts": which}).points()[0].tolist() == row


def test_attempts_in_no_known_order_are_asked_about():
    translated = export("moodle-grades").replace("March", "mars").replace("Q. ", "F ")
    assert asked(reading(translated)) == ["attempts"]


def test_a_skipped_moodle_question_is_zero_only_if_the_user_says_so():
    text = export("moodle-grades").replace("Requires grading", "-")
    assert_points(reading(text), [[2, 0.5], [0, NAN]])
    assert_points(reading(text, {"unanswered": "zero"}), [[2, 0.5], [0, 0]])


def test_moodles_reports_are_joined_attempt_by_attempt():
    files = [source(export(f"moodle-{name}"), name) for name in ("responses", "grades")]
    emptied, joined = preview_together([(file, ReadOptions()) for file in files])
    assert not emptied.counts
    assert [(q.name, q.maximum, q.key) for q in joined.questions] == [
        ("Q1a", 2, "last"),
        ("Q1b", 2, "least"),
        ("Q2", 3, ""),
    ]
    assert_points(joined, [[2, NAN, 0.5], [NAN, 0, NAN]])
    assert [answer.text for answer in joined.answers] == ["last", "1 2 3", "first", "3"]
    _, pooled = preview_together([(f, ReadOptions(answers={"drawn": "position"})) for f in files])
    assert_points(pooled, [[2, 0.5], [0, NAN]])


def test_attempts_begun_in_one_minute_are_kept_apart():
    def hurried(name):
        text = export(name).replace("2 March 2027  9:00", "1 March 2027  9:00")
        return source(text, name), ReadOptions(answers={"attempts": "best"})

    joined, _ = preview_together([hurried("moodle-grades"), hurried("moodle-responses")])
    assert [answer.text for answer in joined.answers[:2]] == ["last", "3 2 1"]


@pytest.mark.parametrize("name", ["canvas-new-quizzes", "blackboard-results"])
def test_columns_out_of_order_are_refused_where_order_is_meaning(name):
    file = io.StringIO()
    csv.writer(file).writerows(row[::-1] for row in csv.reader(io.StringIO(export(name))))
    with pytest.raises(InputError, match="out of place"):
        reading(file.getvalue())


def test_a_rubric_whose_columns_were_moved_is_refused():
    backwards = "\n".join(",".join(row.split(",")[::-1]) for row in export("1_Stacks").split("\n"))
    with pytest.raises(InputError, match="column 4 is out of place"):
        reading(backwards)


def test_a_date_that_could_be_two_is_passed_over_with_a_notice():
    found = reading(export("1_Stacks").replace("2027-03-01", "03/01/2027"))
    assert found.questions[0].date is None
    assert "is not one certain date" in found.notices[-1]


def test_maxima_in_a_teachers_own_headers_are_not_taken_for_moodles():
    found = reading("id,name,Q1/5,Q2/5,Q3/5,Q4/5,Q5/5,Total/25\n7,Ida,1,2,3,4,5,15\n")
    assert (found.format, found.points().tolist()) == ("marks-wide", [[1, 2, 3, 4, 5]])


def test_an_average_whose_blanks_say_na_is_no_student():
    text = export("moodle-grades").replace("ID number", "Department")
    assert len(reading(text.replace("average,,,,,", "average,NA,NA,NA,NA,")).students) == 2


def test_ids_that_a_data_frame_wrote_as_floats():
    assert [s.id for s in reading("student,Q1\n17.0,1\n18.0,0\n").students] == ["17", "18"]


def test_brightspaces_quiz_sections_are_not_the_students():
    text = export("brightspace-attempts").replace("Q Type", "Section #")
    assert reading(text).students[0].sections == ()


def test_shuffled_options_do_not_make_another_question():
    text = export("moodle-responses").replace("a heap pop?", "a stack pop? : first ; last")
    assert [question.name for question in reading(text).questions] == ["Q1", "Q2"]


def test_an_essay_with_only_zeros_may_be_unmarked():
    text = export("canvas-classic").replace(",0.5,", ",0.0,").replace(",3.0,1,1", ",0.0,1,1")
    text = text.replace("0.0,,,", "0.0,2 1,0.0,")
    assert asked(reading(text)) == ["zeros"]
    assert_points(reading(text, {"zeros": "unmarked"}), [[2, NAN], [0, NAN]])
    assert_points(reading(text, {"zeros": "marked"}), [[2, 0], [0, 0]])


def test_a_bonus_and_a_row_of_nobody_are_asked_about():
    text = export("gradescope-scores").replace("2.0,0.5", "2.5,-1") + "Unknown,,,1,5,,,,,,,1,0\n"
    assert asked(reading(text)) == ["unidentified", "range"]
    found = reading(text, {"unidentified": "leave", "range": "clip"}).settled()
    assert_points(found, [[2, 0], [0, NAN]])


def test_versions_of_a_bubble_sheet():
    text = export("zipgrade")
    assert asked(reading(text)) == ["versions"]
    assert asked(reading(text, {"versions": "reordered"})) == ["order:B"]
    found = reading(text, {"versions": "reordered", "order:B": "3, 1"}).settled()
    assert [(q.name, q.maximum) for q in found.questions] == [("Q1", 2), ("Q3", 1)]
    assert_points(found, [[2, 0], [0, 1]])
    assert_points(reading(text, {"versions": "different"}), [[2, 0, NAN, NAN], [NAN, NAN, 1, 0]])
    with pytest.raises(InputError, match="must name each of Q1, Q3 once"):
        reading(text, {"versions": "reordered", "order:B": "1, 1"})


def test_zipgrades_app_is_marked_by_its_key():
    text = "ZipGradeID,ExternalID,KeyVersion,Stu1,Key1,PossPt1\n7,,A,B,B,2\n8,,A,,B,2\n"
    assert [student.identifiers for student in reading(text).students] == [{"id": "7"}, {"id": "8"}]
    assert_points(reading(text), [[2], [0]])


def test_a_zip_of_versions():
    header, ida, _ = export("gradescope-scores").splitlines()
    other = "Name,SID,Max Points,Status,1 (3.0 pts),2 (2.0 pts)\nNoé,0430,5,Graded,1,2\n"
    other += "Ida,0429,5,Missing,,\n"
    data = zipped({"Quiz_Blue_scores.csv": f"{header}\n{ida}\n", "Quiz_Red_scores.csv": other})
    assert asked(reading(data)) == ["versions"]
    assert_points(reading(data, {"versions": "reordered", "order:Red": "2 1"}), [[2, 0.5], [2, 1]])
    assert reading(data, {"versions": "different"}).questions[2].name == "Q1 (Red)"
    with pytest.raises(InputError, match=r"Red_scores.csv, row 1: Q1 is out of 3 here"):
        reading(data, {"versions": "same"})


def tags_of(found):
    return [(tag.student, str(tag.skill), tag.shown, tag.grader) for tag in found.tags]


def test_rubric_ticks_become_tags():
    assert asked(reading(evaluations())) == ["rubric"]
    assert asked(reading(evaluations(), {"item:Q2:1": "shown"})) == ["skill:Q2:1"]
    found = reading(evaluations(), RUBRIC).settled()
    assert_points(found, [[2, 0.5], [0, NAN]])
    assert [item.points for item in found.rubric] == [2, 0, 0, 0, -2.5]
    assert tags_of(found) == [
        (0, "Stacks (Understand)", True, "Grader A"),
        (1, "Stacks (Understand)", False, "Grader B"),
        (0, "Queues (Apply)", False, "Grader A"),
    ]


@pytest.mark.parametrize(("unticked", "shown"), [("nothing", [True]), ("opposite", [True, False])])
def test_an_item_that_is_not_ticked(unticked, shown):
    found = reading(evaluations(), {"item:Q1:1": "shown", "unticked": unticked})
    assert [tag.shown for tag in found.tags] == shown


def test_a_roster():
    found = reading(export("roster"))
    assert found.kind == "roster"
    assert [(s.id, s.name, s.sections) for s in found.students] == [
        ("0429", "Ida Ames", ("Lab 1",)),
        ("0430", "Noé Brun", ("Lab 2", "Seminar")),
        ("noe2@example.edu", "Noé Brun", ("Lab 1",)),
    ]
    assert list(found.students[0].identifiers) == ["id", "email", "login"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("name,section\nIda,A\n", "two students may share a name"),
        ("id,name\n1,Ida\n1,Noé\n", "row 3: row 2 has the same ID, but another name"),
        ("id,email\n1,a@x.edu\n2,a@x.edu\n", "row 3, column email: .* beside another ID"),
        ("section,submitted,7: Why?,1.0\nA,,x,1\n", "no column for “student”"),
        (zipped({"a.csv": "student,Q1\na,1", "b.csv": "student,Q1\nb,1"}), "Unpack it"),
        (zipped({f"{v}/1_A.csv": export("1_Stacks") for v in "ab"}), "tables are about Q1"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_is_named(data, message):
    with pytest.raises(InputError, match=message):
        reading(data)


@pytest.mark.parametrize("last", ["Confidential", "\nEND", "\nv2", "Printed on 3 March"])
def test_a_stray_last_line_is_no_student(last):
    found = reading(f"student,Q1\n0429,1\n0430,0\n0431\n{last}\n")
    assert [student.id for student in found.students] == ["0429", "0430", "0431"]
    assert "a note under the table" in found.notices[0]


def test_a_workbooks_error_cell_is_named():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("Q & A")
        sheet.write_column("A1", ["student", "a", "b"])
        sheet.write_column("B1", ["Q1", 1])
        sheet.write_formula("B3", "=1/0", None, "#DIV/0!")
    with pytest.raises(InputError, match="row 3, column Q1: “#DIV/0!” is not a number"):
        reading(file.getvalue())


def test_a_damaged_or_remapped_export_ends_in_a_reading_or_an_input_error():
    rng, outcomes = random.Random(1), set()
    seeds = [path.read_text(encoding="utf-8") for path in sorted(EXPORTS.iterdir())]
    wholes = {text: preview(source(text)) for text in seeds}
    for _ in range(300):
        text = rng.choice(seeds)
        whole = wholes[text]
        for _ in range(rng.randint(0, 3)):
            at = rng.randint(0, len(text))
            text = (
                text[:at] + rng.choice(["", ",", "\n", "0", "-"]) + text[at + rng.choice([1, 9]) :]
            )
        roles = {rng.randrange(len(whole.columns)): rng.choice(list(whole.roles))}
        options = ReadOptions(
            format=rng.choice(["", whole.format, wholes[rng.choice(seeds)].format]),
            roles=rng.choice([{}, roles]),
            answers=RUBRIC,
        )
        outcomes.add(type(preview(source(text), options).error))
    assert outcomes == {type(None), InputError}


@pytest.fixture
def written(tmp_path):
    def write(name, data):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize("names", [("Q1", "Q2"), ("71", "72"), ("What does a stack pop?", "2")])
def test_a_map_may_call_a_question_by_its_number_id_or_text(written, names):
    mapped = written("map.csv", "question,concept\n{},Stacks\n{},Queues\n".format(*names))
    result = knowzones.assess(EXPORTS / "canvas-classic.csv", mapped, answers={"attempts": "best"})
    assert result.zones.zone.tolist() == ["VNS", "VKS", "VNS", "NONE"]


def test_assess_takes_tags_from_a_rubric(written):
    mapped = written("map.csv", "question,concept\nQ1,stacks\nQ2,Loops\n")
    result = knowzones.assess(written("quiz.zip", evaluations()), mapped, answers=RUBRIC)
    assert (result.summary["tags"], result.summary["skills"]) == (3, 3)


def test_the_command_says_how_to_reply_and_takes_the_reply(written, tmp_path):
    marks = written("marks.csv", "student,Q1\nЯна,3\n".encode("cp1251"))
    mapped = written("map.csv", "question,concept\nQ1,Стеки\n")
    command = ["assess", "--marks", marks, "--map", mapped, "--out", str(tmp_path / "out")]
    command += ["--encoding", "cp1251"]
    assert '--answer "max:Q1=NUMBER"' in CliRunner().invoke(main, command).output
    done = CliRunner().invoke(main, [*command, "--answer", "max:Q1=4", "--answer", "mxa=1"])
    assert "Not used" in done.output
    assert "Яна,Стеки,2,VKS" in (tmp_path / "out" / "zones.csv").read_text(encoding="utf-8")
    wrong = ["inspect", str(EXPORTS / "canvas-classic.csv"), "--answer", "attempts=last"]
    assert "must be latest or first or best" in CliRunner().invoke(main, wrong).output


def test_assess_reads_the_sheet_that_is_named(written):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, header, row in [
            ("Draft", ["student", "Q1"], ["a", 0]),
            ("Final", ["student", "Q1"], ["a", 1]),
            ("Map", ["question", "concept"], ["Q1", "Stacks"]),
        ]:
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, header)
            sheet.write_row(1, 0, row)
    path = written("book.xlsx", file.getvalue())
    assert knowzones.assess(path, path, sheet="Final").zones.zone.tolist() == ["VKS"]
