import datetime
import gzip
import io
import json
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from click.testing import CliRunner

from knowzones.cli import main
from knowzones.engine.zones.vocabulary import Link, Skill
from knowzones.errors import InputError
from knowzones.formats import ReadOptions, Source, preview, read, write_csv, write_xlsx
from knowzones.formats.sheets import open_sheets
from knowzones.formats.source import Limits

WIDE = "student,Q1,Q2\n00123,1,2.5\nZoë,0,\n"
SEMICOLONS = "student;Q1;Q2\n00123;1;2,5\nZoë;0;\n"
LONG = "student,question,score,max,exam,date\na,Q1,1,2,Mid,{}\na,Q1,3,4,Final,{}\n"
MAP = "Concept,QUESTION,level,max,pass\nHeaps,Q1,Synthesis,4,50%\n heaps ,q1,,,\nTrees,Q2,L3,,\n"
LINKS = "prerequisite,concept,level\nA,B,\nb,C,Apply\n"
TAGS = "student,question,concept,shown,grader\na,Q1,Heaps,yes,Ann\na,Q1,Heaps,0,Bo\nb,Q1,Heaps,,\n"


def source(data):
    return Source("f.csv", data.encode() if isinstance(data, str) else data)


def reading(data, **options):
    return read(source(data), ReadOptions(**options))


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in rows.items():
                sheet.write_row(at, row)
    return file.getvalue()


BOOK = workbook(
    Notes={"A1": ["Marked in June"]},
    Marks={"B3": ["student", "Q1", "Q2"], "B4": ["00123", 1, 2.5], "B6": ["Zoë", 0]},
)
SAVED = {
    "plain": WIDE,
    "bom": WIDE.encode("utf-8-sig"),
    "utf-16": WIDE.replace(",", "\t").encode("utf-16"),
    "windows": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "sep": "sep=;\n" + SEMICOLONS,
    "gzip": gzip.compress(WIDE.encode()),
    "title": "Midterm, spring\n\n" + SEMICOLONS.replace("\nZ", "\n;;\nZ"),
    "footer": WIDE + "Average,0.5,2.5\nMax,1,2.5\n\nExported on Monday\n",
    "total": "Student ID,Q1,Q2,Total\n00123,1,2.5,3.5\nZoë,0,NA,0\n",
    "workbook": BOOK,
}


@pytest.mark.parametrize("way", SAVED)
def test_marks_are_the_same_however_they_were_saved(way):
    marks = reading(SAVED[way])
    assert [student.id for student in marks.students] == ["00123", "Zoë"]
    assert [(q.name, q.maximum) for q in marks.questions] == [("Q1", 1), ("Q2", None)]
    np.testing.assert_array_equal(marks.points(), [[1, 2.5], [0, np.nan]])


def test_rows_keep_their_numbers():
    assert [student.row for student in reading(BOOK).students] == [4, 6]
    assert [student.row for student in reading(SAVED["title"]).students] == [4, 6]


def test_a_maximum_is_asked_for_unless_something_gives_it():
    with pytest.raises(InputError, match="maximum mark for Q2"):
        reading(WIDE).settled()
    for marks in (
        reading(WIDE, answers={"max:Q2": "4"}),
        reading(WIDE, maxima={"q2": 4}),
        reading(WIDE + "Points possible,1,4\n"),
        reading(WIDE.replace("\n", "\nmax,1,4\n", 1)),
    ):
        assert marks.settled().questions[1].maximum == 4
        assert len(marks.students) == 2


def test_max_and_min_may_be_students():
    assert reading("name,Q1\nAnn,1\nMax,0\nMin,1\nBo,1\n").counts["students"] == 4
    assert reading("name,Q1\nMax,1\nAnn,1\n").open_decisions[0].key == "row:2"


def test_an_ambiguous_number_is_a_decision():
    text = "student;Q1\na;1.234\n"
    assert "decimal-mark" in [decision.key for decision in reading(text).open_decisions]
    assert reading(text, answers={"decimal-mark": ","}).points()[0, 0] == 1234
    assert reading(text + "b;2.5\n", maxima={"Q1": 5}).settled().points()[0, 0] == 1.234


def test_thousands_are_settled_before_marks_are_held_to_their_maximum():
    text = "student;question;score;max\na;Q1;{};1.500\n"
    assert reading(text.format("1.200,5")).settled().questions[0].maximum == 1500
    assert [d.key for d in reading(text.format("900")).open_decisions] == ["decimal-mark"]


def test_an_ambiguous_date_is_a_decision():
    with pytest.raises(InputError, match=r"row 2, column date.*day or with the month"):
        reading(LONG.format("01/02/2024", "")).settled()
    for marks in (
        reading(LONG.format("01/02/2024", ""), answers={"date-order": "day"}),
        reading(LONG.format("01/02/2024", "25/05/2024")),
        reading(LONG.format("02/01/2024", "05/25/2024")),
        reading(LONG.format("2024-02-01 10:30", "25/05/2024")),
        reading(LONG.format("1 Feb 2024", "")),
    ):
        assert marks.settled().questions[0].date == datetime.date(2024, 2, 1)
        assert [(q.exam, q.maximum) for q in marks.questions] == [("Mid", 2), ("Final", 4)]


def test_maps_links_and_tags():
    mapped = reading(MAP)
    skills = [(0, Skill("Heaps", 6)), (0, Skill("Heaps", 2)), (1, Skill("Trees", 3))]
    assert [entry[:2] for entry in mapped.map] == skills
    assert (mapped.questions[0].maximum, mapped.questions[0].pass_share) == (4, 0.5)
    matrix = reading("item,Mean,Sum\nQ1,1,0\nQ2,,x\nTotal,1,1\n")
    assert matrix.map == ((0, Skill("Mean"), 2), (1, Skill("Sum"), 3))
    assert reading(LINKS).links == ((Link("A", "B"), 2), (Link("B", "C", 3), 3))
    assert [(t.shown, t.grader) for t in reading(TAGS).tags] == [(True, "Ann"), (False, "Bo")]


@pytest.mark.parametrize(
    ("data", "kind", "message"),
    [
        ("", "", "f.csv: the file is empty"),
        ("student,Q1\n", "", "row 1: there are no rows"),
        (b"%PDF-1.7", "", "this is a PDF"),
        (BOOK[:900], "", "damaged"),
        (LINKS, "marks", "row 1: this file holds prerequisite links, not marks"),
        (TAGS, "marks", "holds graders' tags, not marks"),
        (WIDE, "map", "holds marks, not a map"),
        (WIDE + "\nzoë,1,1\n", "", "row 5: student “Zoë” is listed twice, here and in row 3"),
        (WIDE + "c,-1,1\n", "", "row 4, column Q1: -1 is negative"),
        (WIDE + "Out of,1,2\n", "", "row 2, column Q2: 2.5 is above the maximum of 2"),
        (WIDE + "c,1,good\n", "", "row 4, column Q2: “good” is not a number"),
        (WIDE + "c,1,2,5\n", "", "row 4: “5” stands beyond the last column"),
        (WIDE + "\n".join(f"s{n},1,1" for n in range(60)) + ",5", "", "row 63: “5” stands"),
        (WIDE + '"c,1,2\n', "", "row 4: a quotation mark"),
        (WIDE + "1.23E+11,1,2\n", "", "row 4, column student: .* has rounded"),
        ("student,Q1,q1\na,1,1\n", "", "heads both column 2 and column 3"),
        ("student,question,score\na,Q1,1\na,Q1,0\n", "", "row 3: .* twice for “Q1”"),
        (LINKS + "B,a,2\n", "", "row 4: this link closes a cycle"),
        (MAP + "X,Q1,2,5,\n", "", "row 5, column max: “5” differs from “4”"),
        (MAP + "X,Q1,7,,\n", "", "row 5, column level: “7” is not a Bloom level"),
        (TAGS + "a,Q1,Heaps,no,Ann\n", "", "row 5, column shown: row 2 says the opposite"),
        (workbook(S={"A1": ["student"], "XFD1048576": [1]}), "", "limit of 20,000,000 cells"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_named(data, kind, message):
    with pytest.raises(InputError, match=message):
        reading(data, kind=kind, maxima={"Q2": 9}).settled()


def test_a_failed_reading_shows_its_columns_for_correcting():
    text = "Matrikel,Fach,Q1\n7,Physik,1\n"
    failed = preview(source(text), ReadOptions(kind="marks"))
    assert "no column for “student”" in str(failed.error)
    assert [column.header for column in failed.columns] == ["Matrikel", "Fach", "Q1"]
    assert failed.sample == ((2, ("7", "Physik", "1")),)
    options = ReadOptions(kind="marks", roles={0: "student", 1: "ignore"})
    stored = ReadOptions.from_json(json.loads(json.dumps(options.to_json())))
    assert read(source(text), stored).counts == {"students": 1, "questions": 1, "marks": 1}


@pytest.mark.parametrize("data", [gzip.compress(b"a,b\n" * 999), BOOK], ids=["gzip", "xlsx"])
@pytest.mark.parametrize("limits", [Limits(size=10), Limits(unpacked_size=99), Limits(rows=2)])
def test_limits(data, limits):
    with pytest.raises(InputError, match="limit"):
        open_sheets(source(data), limits=limits)[-1].table(3)


def test_chosen_columns_of_a_table():
    table = open_sheets(source("a,b,a\n1,x,007\n\n2,y,007\n"))[0].table(1, positions=[2])
    assert (list(table.columns), table.columns[2].values) == ([2], ["007"])
    assert table.rows.tolist() == [2, 4]


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_an_export_stays_text_and_reads_back(write):
    ids = ["=1+1", "+1", "-x", "@a", "'=b", "007", 'a,"b"', "é", "{=A1}"]
    file = io.BytesIO()
    write(pd.DataFrame({"student": ids, "=Q1": [1.234] * 8 + [None]}), file)
    marks = reading(file.getvalue())
    assert ([s.id for s in marks.students], marks.questions[0].name) == (ids, "=Q1")
    np.testing.assert_array_equal(marks.points()[:, 0], [1.234] * 8 + [np.nan])
    if write is write_csv:
        assert b"\n'=1+1,1.234\n" in file.getvalue()
    else:
        assert b"<f" not in zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")


def test_any_bytes_end_in_a_reading_or_an_input_error():
    rng = random.Random(1)
    texts = [MAP, LINKS, TAGS, LONG.format("1/2/24", "2024-01-01"), "item,A,B\nq,1,0\nr,0,1\n"]
    seeds = [source(data).data for data in [*SAVED.values(), *texts]]
    bits = [b"", b"", b",", b";", b'"', b"\n", b"\r", b" ", b"-", b"max", b"Total", b"1e999"]
    outcomes = set()
    for _ in range(1000):
        data = bytearray(rng.choice(seeds))
        for _ in range(rng.randint(1, 5)):
            at = rng.randint(0, len(data))
            data[at : at + rng.choice([0, 1, 5, 20])] = rng.choice([*bits, rng.randbytes(2)])
        kind = rng.choice(["", "", "marks", "map"])
        outcomes.add(type(preview(source(bytes(data)), ReadOptions(kind=kind)).error))
    assert outcomes == {type(None), InputError}


def test_inspect(tmp_path):
    path = tmp_path / "marks.csv"
    path.write_bytes(WIDE.encode())
    shown = json.loads(CliRunner().invoke(main, ["inspect", str(path), "--json"]).output)
    assert (shown["format"], shown["students"], shown["questions"]) == ("marks-wide", 2, 2)
    assert "maximum mark for Q2" in CliRunner().invoke(main, ["inspect", str(path)]).output
    assert CliRunner().invoke(main, ["inspect", str(path), "--kind", "links"]).exit_code == 2
