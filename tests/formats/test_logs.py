import io
import json
import random
from dataclasses import asdict
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from knowzones import InputError
from knowzones.cli.inspect import command as inspect
from knowzones.formats import Source, sheets, write_xlsx
from knowzones.formats.logs import DateOrderNeeded, LogOptions, read_log


def file(text, name="log.csv"):
    return Source(name, text.encode())


def read(text, attributes=(), **options):
    return read_log(file(text), LogOptions(**options), [file(a, "extra.csv") for a in attributes])


def texts(column):
    return [column.labels[code] for code in column.codes]


def rows(log):
    return list(zip(texts(log.student), texts(log.skill), log.correct.tolist(), strict=True))


@pytest.mark.parametrize(
    ("name", "layout", "read_rows", "kept", "students"),
    [
        ("assist15_test.csv", "log", 136_343, 136_343, 3968),
        ("assistments09.csv", "log-assistments", 10_791, 10_791, 902),
        ("assistments09_repeats.csv", "log-assistments", 24_437, 18_981, 250),
        ("bntsm_evidence.xls", "log-bnt-sm", 242, 242, 46),
        ("cloze_test.csv", "log", 11_712, 11_712, 96),
        ("cogtutor.tsv", "log-kdd-cup", 18_220, 18_220 - 3_519, 11),
        ("datashop_steps_chinese.txt", "log-datashop-steps", 9_999, 9_997, 15),
        ("datashop_steps_geometry.txt", "log-datashop-steps", 230, 230, 4),
        ("datashop_steps_multiskill.txt", "log-datashop-steps", 1_999, 1_999, 1),
        ("datashop_transactions.txt", "log-datashop-transactions", 1_873, 1_012, 7),
    ],
)
def test_real_logs_read_alike_as_files_and_frames(shared, name, layout, read_rows, kept, students):
    path = shared / "logs" / f"{name}.gz"
    reading = read_log(path)
    assert (reading.format, reading.rows_read) == (layout, read_rows)
    assert (reading.counts["rows"], reading.counts["students"]) == (kept, students)
    frame = pd.read_csv(path, sep="," if name.endswith("csv") else "\t")
    assert rows(read_log(frame).log) == rows(reading.log)


def test_a_plain_log_keeps_names_as_text_and_accounts_for_every_row():
    reading = read(
        "Spring term\n\nStudent ID;Skill;Correct;Help;Latency\n"
        "007;x^2 (a);1;no;1,5\n;;;;\n7;x^2 (a);;yes;\n;b;1;0;2\n7;;0;0;2\n7;b;FALSE;2;-3\n"
    )
    assert rows(reading.log) == [("007", "x^2 (a)", 1), ("7", "x^2 (a)", -1), ("7", "b", 0)]
    assert reading.log.help.tolist() == [False, True, True]
    np.testing.assert_equal(reading.log.latency, [1.5, np.nan, np.nan])
    assert reading.left_out == {"no student": 1, "no skill": 1}
    assert reading.log.step_of_source_row.tolist() == [0, 1, -1, -1, 2]
    assert "Left out 1 row: no skill." in reading.notices


def test_skills_that_differ_only_in_case_are_pointed_out():
    assert "“Area” and “area”" in read("student,skill,correct\na,Area,1\na,area,1\n").notices[0]


def test_any_table_is_read_by_naming_its_columns():
    named = {"student": "who", "skill": "TOPIC", "correct": "ok", "time": ""}
    log = read("who,topic,ok,time,room\na,k,1,noon,x\n", columns=named).log
    assert rows(log) == [("a", "k", 1)]
    assert list(log.columns) == ["time", "room"]


def test_assistments_repeats_go_and_copies_for_other_skills_share_a_step():
    reading = read(
        "order_id,user_id,correct,skill_id,skill_name,ms_first_response,hint_count\n"
        "20,u,1,1,Area,1500,0\n20,u,1,1,Area,1500,0\n10,u,0,1,Area,9000,3\n20,u,1,2,,1500,0\n"
    )
    assert rows(reading.log) == [("u", "Area", 0), ("u", "Area", 1), ("u", "2", 1)]
    assert reading.log.step.tolist() == [0, 1, 1]
    assert reading.log.latency.tolist() == [9, 1.5, 1.5]
    assert reading.log.day is None
    assert sum(reading.left_out.values()) == 1


def test_datashop_steps_offer_a_choice_of_skill_model():
    text = (
        "Anon Student Id\tFirst Attempt\tHints\tKC (Fine)\tKC (Default)\n"
        "s\thint\t1\ta~~b~~a\twhole\ns\tcorrect\t0\t.\twhole\n"
    )
    assert rows(read(text).log) == [("s", "whole", 0), ("s", "whole", 1)]
    assert rows(read(text, skill_model="fine").log) == [("s", "a", 0), ("s", "b", 0)]
    with pytest.raises(InputError, match=r"no skill model “Coarse”\. It has Fine, Default"):
        read(text, skill_model="Coarse")


def test_transactions_give_first_attempts_and_note_later_hints():
    log = read(
        "Anon Student Id,Problem Name,Step Name,Attempt At Step,Outcome,KC (M),KC (M)\n"
        "s,p,x,1,INCORRECT,a,b\ns,p,y,1,CORRECT,a,\ns,p,x,2,HINT,a,b\ns,p,x,1,CORRECT,,b\n"
    ).log
    assert rows(log) == [("s", "a", 0), ("s", "b", 0), ("s", "a", 1), ("s", "b", 1)]
    assert log.help.tolist() == [True, True, False, False]


def test_bnt_sm_counts_from_one():
    log = read("user\tskill\thelp\tknowledge\tcorrect\nu\tk\t2\tNULL\t1\nu\tk\t1\tNULL\t2\n").log
    assert (log.correct.tolist(), log.help.tolist()) == ([0, 1], [True, False])


def timed(*times):
    return "student,skill,correct,time\n" + "".join(f'a,{i},1,"{t}"\n' for i, t in enumerate(times))


@pytest.mark.parametrize(
    "times",
    [
        ("2024-02-13 09:00", "2024-02-01T13:00:00.5", "2024-02-01 08:00:00"),
        ("13/02/2024 9:00", "01/02/2024 13:00", "01/02/2024 8:00"),
        ("2/13/24 9:00 AM", "2/1/24 1:00 PM", "2/1/24 12:30 AM"),
        ("Feb 13, 2024 9:00", "1 February 2024, 13:00", "Feb 1, 2024"),
        ("2024-02-13T09:00-08:00", "2024-02-01T23:00-08:00", "2024-02-01T16:00Z"),
        (45335.375, 45323.54, 45323.33),
        (1707814800, 1706792400, 1706774400),
        (1707814800000, 1706792400000, 1706774400000),
    ],
)
def test_times_give_order_and_days_however_they_are_written(times):
    log = read(timed(*times)).log
    assert texts(log.skill) == ["2", "1", "0"]
    assert log.day.tolist() == [19754, 19754, 19766]


def test_a_date_and_a_time_of_day_may_have_a_column_each():
    text = "student,skill,correct,Date,Time\n"
    text += "a,0,1,2/13/24,9:00\na,1,1,2/1/24,13:00\na,2,1,2/1/24,8:00"
    frame = pd.read_csv(io.StringIO(text), parse_dates=["Date"], date_format="%m/%d/%y")
    for log in (read(text).log, read_log(frame).log):
        assert (texts(log.skill), log.day.tolist()) == (["2", "1", "0"], [19754, 19754, 19766])


def test_plain_numbers_give_an_order_and_a_blank_time_stays_in_place():
    log = read(timed(10, "", 9, 2000)).log
    assert (texts(log.skill), log.day) == (["2", "0", "1", "3"], None)


def test_dates_that_could_be_either_are_asked_about():
    text = timed("01/02/2024", "02/01/2024")
    with pytest.raises(DateOrderNeeded, match="row 2, column time: “01/02/2024” could start"):
        read(text)
    assert texts(read(text, dates="day").log.skill) == ["1", "0"]
    assert texts(read(text, dates="month").log.skill) == ["0", "1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,topic,correct\na,k,1\n", "no column for “skill”. The header has “student”, “to"),
        ("student,skill,correct\na,k,1\na,k,0.5\n", "row 3, column correct: “0.5” is neither 0"),
        ("student,skill,correct\n", "no rows"),
        ("student,skill,correct\na,,1\n", "every row was left out: no skill"),
        ("student,skill,correct\na,k,1\na,k,0,5\n", "row 3: “5” stands beyond the last column"),
        ("student,skill,correct\n" + "a,k,1\n" * 50 + "a,k,1,,,1\n", "row 52: this row has more"),
        ("student,skill,correct,latency\na,k,1,slow\n", "row 2, column latency: “slow” is not a"),
        (timed("13/01/2024", "01/13/2024"), "row 3, column time: “01/13/2024” cannot start with"),
        (timed("2024-01-01", "soon"), "row 3, column time: “soon” is not a date"),
        ("order_id,user_id,skill,correct\n1,u,a,1\n1,u,a,0\n", "does not identify an answer"),
    ],
)
def test_bad_input_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


LOG = "student,skill,correct,item\na,k,1,i\nb,k,0,j\nc,m,1,i\nd,m,1,j\n"


def test_attributes_are_joined_and_binned():
    students, items = "Student ID,age\nb,9\na,7\nc,12\nz,1\n", "item,kind\ni,word\nj,sum\n"
    reading = read(LOG, [students, items], bins={"Age": 2}, keep=["age", "Kind"])
    assert texts(reading.log.columns["age"]) == ["under 9", "9 and over", "9 and over", ""]
    assert texts(reading.log.columns["Kind"]) == ["word", "sum", "word", "sum"]
    assert any("lacks 1 of the log's 4 values of student" in n for n in reading.notices)
    same = json.loads(json.dumps(asdict(reading.options)))
    other = read(LOG, ["student,age\na,9\nb,50\nc,60\nd,70\n", items], **same)
    assert set(texts(other.log.columns["age"])) == {"9 and over"}


@pytest.mark.parametrize(
    ("attributes", "options", "message"),
    [
        (["student,age\na,1\na,2\n"], {}, "“a” is listed twice"),
        (["student,age\nz,1\n"], {}, "lists no student of the log"),
        (["town,size\nx,1\n"], {}, "needs a column “student” or “skill”"),
        (["student,item\na,1\n"], {}, "already has a column “item”"),
        ([], {"bins": {"item": 2}}, "cannot be binned: “i” is not a number"),
        ([], {"keep": ["iten"]}, "no column “iten” to split by"),
    ],
)
def test_bad_attributes_and_bins_are_named(attributes, options, message):
    with pytest.raises(InputError, match=message):
        read(LOG, attributes, **options)


def test_a_frame_may_hold_any_types():
    frame = pd.DataFrame(
        {
            "student": [17, np.nan, 17, 17],
            "skill": pd.Categorical(["a", "a", "b", "c"]),
            "correct": pd.array([True, True, None, False], "boolean"),
            "time": pd.to_datetime(["2024-01-02 23:00"] * 3 + ["2024-01-02 01:00"]).tz_localize(
                "America/Denver"
            ),
            "latency": pd.to_timedelta([1, 2, 3, 4], "s"),
        }
    )
    log = read_log(frame.set_index("student")).log
    assert rows(log) == [("17", "c", 0), ("17", "a", 1), ("17", "b", -1)]
    assert (log.latency.tolist(), len(set(log.day))) == ([4, 1, 3], 1)
    assert set(read_log(frame.drop(columns="correct"), answered=False).log.correct) == {-1}


@pytest.mark.parametrize("seed", range(12))
def test_random_logs_match_a_plain_reading_in_any_form(seed, monkeypatch):
    monkeypatch.setattr(sheets, "BLOCK_CELLS", 50)
    rng = random.Random(seed)
    table = [
        (
            rng.choice(["ana", "007", "7", "Zoë, B.", ""]),
            "~~".join(rng.sample(["a", "b (c)", "=d"], rng.choice([0, 1, 1, 2]))),
            rng.choice([0, 1, None]),
            datetime(2024, 1, 10) + timedelta(hours=7 * rng.randrange(30)),
        )
        for _ in range(80)
    ]
    expected = [
        (student, skill, -1 if correct is None else correct)
        for student, skills, correct, _ in sorted(table, key=lambda row: row[3])
        for skill in skills.split("~~")
        if student and skill
    ]
    frame = pd.DataFrame(table, columns=["student", "skill", "correct", "time"])
    workbook = io.BytesIO()
    write_xlsx(frame, workbook)
    dates = rng.choice(["%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p"])
    text = frame.to_csv(index=False, sep=rng.choice(",;\t"), date_format=dates)
    for given in (frame, file(text), Source("log.xlsx", workbook.getvalue())):
        reading = read_log(given)
        assert rows(reading.log) == expected
        assert reading.counts["rows"] == sum(bool(row[0] and row[1]) for row in table)


def test_inspect_recognises_a_log(tmp_path):
    (path := tmp_path / "log.csv").write_text(LOG)
    summary = json.loads(CliRunner().invoke(inspect, [str(path), "--json"]).output)
    assert (summary["format"], summary["students"], summary["skills"]) == ("log", 4, 2)
    assert "student, skill, item" in CliRunner().invoke(inspect, [str(path)]).output
