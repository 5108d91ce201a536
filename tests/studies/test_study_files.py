import random

import pytest

from knowzones import InputError
from knowzones.examples import STUDIES
from knowzones.formats import Source
from knowzones.formats.studies import read_study
from tests.studies.conftest import COUNTS, study_of

STEPS = {"events": {"answered": ["left", "right"]}}


def with_data(text, **changes):
    return study_of({"data.csv": text}, **changes)


def test_a_table_as_people_save_it_reads_as_the_clean_one():
    untidy = "Pilot data;;\n\n" + COUNTS.upper().replace(",", ";").replace("\n", "\r\n\r\n")
    clean, read = study_of().data, with_data(untidy).data
    assert read.cells == clean.cells
    assert read.values.tolist() == clean.values.tolist() == [150, 50, 0, 40, 160, 0]
    assert (clean.size, clean.free_cells) == (400, 2)


def test_proportions_with_n_leave_the_rest_unlisted():
    data = with_data("condition,outcome,proportion,n\nplain,left,15%,1 200\n").data
    assert data.values.tolist() == [180, 1020]
    assert (data.size, data.free_cells) == (1200, 1)


@pytest.mark.parametrize(
    ("shares", "n", "counts"),
    [
        ((0.33, 0.33, 0.33), 300, [100, 100, 100, 0]),
        ((0.34, 0.34, 0.33), 303, [102, 102, 99, 0]),
        ((0.33, 0.33, 0.33), 100, [33, 33, 33, 1]),
        ((0.33, 0.33, 0.31), 300, [99, 99, 93, 9]),
    ],
)
def test_rounding_neither_adds_people_nor_leaves_any_over(shares, n, counts):
    pairs = zip(("left", "right", "nil"), shares, strict=True)
    rows = "".join(f"plain,{outcome},{share},{n}\n" for outcome, share in pairs)
    assert with_data(f"condition,outcome,proportion,n\n{rows}").data.values.tolist() == counts


@pytest.mark.parametrize(
    ("title", "time", "seconds"),
    [
        ("RT", "0.41", 0.41),
        ("RT (ms)", "410", 0.41),
        ("RT (ms)", "1.410", 1.41),
        ("mean_time_s", "410", 410),
    ],
)
def test_times_are_read_in_their_unit(title, time, seconds):
    data = with_data(f"Condition,Response,Count,{title}\nplain,left,3,{time}\n").data
    assert data.values[data.timed].tolist() == [seconds]


@pytest.mark.parametrize(("title", "time"), [("RT", "410"), ("RT", "4100"), ("RT (ms)", "0.41")])
def test_times_in_a_doubtful_unit_are_refused(title, time):
    with pytest.raises(InputError, match=r"row 2, .*mean_time_ms"):
        with_data(f"condition,{title}\nplain,{time}\n")


def test_a_blank_count_is_never_a_zero():
    with pytest.raises(InputError, match="row 3: plain: right has no count"):
        with_data("condition,outcome,count\nplain,left,30\nplain,right,\n")
    data = with_data("condition,outcome,count,n\nplain,left,30,40\nplain,right,,\n").data
    assert data.values.tolist() == [30, 10]


def test_people_who_reach_a_second_step_count_once_and_an_empty_step_is_left_out():
    study = with_data(
        "condition,given,outcome,count\nplain,,answered,30\nplain,,nil,10\nplain,answered,left,20\n"
        "plain,answered,right,10\nhinted,,nil,5\nhinted,answered,left,0\nhinted,answered,right,0\n",
        **STEPS,
    )
    assert study.data.size == 45
    assert study.data.observed[study.data.shown].round(2).tolist() == [0.75, 0.25, 0.67, 0.33, 1]
    assert "Nobody was observed in hinted given answered" in study.notices[0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("plian,,left,3", "row 2, column condition: “plian” is not one of the study's conditions"),
        ("plain,,lfet,3", "row 2, column outcome: “lfet” is neither an event"),
        ("plain,,left,2.5", "is not a whole number"),
        ("plain,,left,3\nplain,,left,4", "row 3: plain: left overlaps left in row 2"),
        (
            "plain,,left,3\nplain,answered,left,3",
            "row 3: these people are already counted in row 2",
        ),
        ("plain,answered,nil,3", "nil is no part of the event answered"),
        ("plain,,,3", "a count needs a value in the column outcome"),
        ("plain,,left,0", "there are no counts"),
    ],
)
def test_bad_data_is_refused_at_its_row(rows, message):
    with pytest.raises(InputError, match=message):
        with_data(f"condition,given,outcome,count\n{rows}\n", **STEPS)


def model(**keys):
    return {"models": {"A": {"file": "choice.lisp", **keys}}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"strats": 3}, "strats: there is no such setting here. Did you mean starts"),
        ({"starts": 0}, "starts: must be a whole number from 1 to 100"),
        ({"outcome": "anser"}, "outcome: the model has no slot called anser"),
        ({"conditions": {"plain": {"off": ["nap"]}}}, "conditions.plain.off: .* no production"),
        (model(vary={"u go-lift": [0, 1]}), "models.A.vary.u go-lift: .* Did you mean go-left"),
        (model(vary={"egs": [-1, 1]}), "its bounds must rise, within 0"),
        (model(vary={"egs": 1}), "must be its two bounds"),
        (model(vary={"egs": [0, 1]}, set={"egs": 1}), ":egs is already set or varied"),
        ({"models": {"A": {"variant_of": "B"}}}, "must name a model further up"),
        ({"models": {}}, "a study needs from 1 to 20 models"),
    ],
)
def test_a_bad_setting_is_refused_by_its_key(changes, message):
    with pytest.raises(InputError, match=message):
        study_of(**changes)


def test_a_variant_varies_what_is_left_of_its_parent():
    models = {
        "A": {"file": "choice.lisp", "vary": {"u go-left, u take-hint": [0, 1], "egs": [0.1, 1]}},
        "B": {"variant_of": "A", "without_productions": ["take-hint"], "set": {"egs": 0.3}},
        "C": {"variant_of": "B", "vary": {"u go-right": [0, 1]}},
    }
    _, b, c = study_of(models=models).entrants.values()
    assert list(map(str, b.free)) == [":u of go-left"]
    assert (b.model.settings["egs"], b.ancestors) == (0.3, ("A",))
    assert c.ancestors == ()  # It frees what its parents hold fixed.


@pytest.mark.parametrize(
    ("variant", "nested"),
    [
        ({"set": {"u take-hint": 0}}, True),
        ({"set": {"u take-hint": 0, "egs": 0.5, "ut": False}}, True),
        ({"set": {"u take-hint": 0, "egs": 2}}, False),
        ({"set": {"u take-hint": 0, "u begin": 2}}, False),
        ({"vary": {"u go-left": [0, 1]}}, False),
    ],
)
def test_only_a_special_case_is_nested(variant, nested):
    vary = {"u go-left, u go-right": [-3, 3], "u take-hint": [-3, 5]}
    models = {"A": {"file": "choice.lisp", "vary": vary}, "B": {"variant_of": "A", **variant}}
    assert bool(study_of(models=models).simulated["B"].ancestors) == nested


def test_predictions_from_elsewhere_must_cover_every_cell():
    models = {"X": {"predictions": [{"condition": "plain", "outcome": "left", "proportion": 0.7}]}}
    models["X"]["parameters"] = 1
    with pytest.raises(InputError, match="there is no proportion for plain: right"):
        study_of(models=models)


@pytest.mark.parametrize("example", STUDIES)
def test_any_damage_ends_in_a_study_or_an_input_error(example):
    files = {path.name: path.read_text() for path in STUDIES[example].iterdir()}
    pieces = ['"', "[", "]", "0", "-1", "nan", "1e999", "true", "{}", "[]", '""', ",", "\n", " "]
    rng, refused = random.Random(7), 0
    for _ in range(120):
        name = rng.choice([name for name in files if not name.endswith(".lisp")])
        words = files[name].replace(",", " , ").split(" ")
        words[rng.randrange(len(words))] = rng.choice(pieces)
        damaged = files | {name: " ".join(words)}

        def open_file(name, damaged=damaged):
            return Source(name, damaged.get(name, "").encode())

        try:
            read_study(open_file("study.toml"), open_file)
        except InputError:
            refused += 1
    assert 0 < refused < 120
