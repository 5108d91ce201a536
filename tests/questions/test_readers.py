import csv
import json
import random

import pytest
from click.testing import CliRunner

from knowzones.cli.inspect import command as inspect
from knowzones.errors import InputError
from knowzones.formats import ReadOptions, Source, preview, read
from knowzones.formats.questions import markup
from knowzones.formats.questions.editable import to_markdown
from tests.questions.samples import ARCHIVES, FILES, PNG, TEXTS, zipped

FOLDERS = ("public/qti", "public/gift", "public/aiken", "public/moodle_xml", "made/exam_")


def own(name, **options):
    return read(Source(name, FILES[name]), ReadOptions(**options))


def right(question):
    return [option.text for option in question.options if option.right]


def test_each_reference_file_reads_as_expected(shared):
    with (shared / "files/expected.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith(FOLDERS)]
    got = {row["file"]: read(Source.of(shared / "files" / row["file"])) for row in rows}
    assert len(rows) == 18
    assert [len(each.questions) for each in got.values()] == [int(r["questions"]) for r in rows]
    file = {path.rpartition("/")[2]: reading for path, reading in got.items()}
    q = {name: reading.questions for name, reading in file.items()}

    quiz = q["canvas_quiz.zip"]
    assert [(e.kind, e.maximum) for e in quiz] == [
        (k, 1) for k in ("choice", "choice", "several", "essay")
    ]
    assert right(quiz[0]) == ["True"]
    assert [option.right for option in quiz[2].options] == [True, True, False]
    assert "holds no questions" in file["canvas_empty_quiz.zip"].notices[0]
    bank = ReadOptions(sheet=file["canvas_course.imscc"].sheets[1])
    bank = read(Source.of(shared / "files/public/qti12/canvas_course.imscc"), bank)
    assert bank.sheet == "Every Canvas Interaction (question bank)"
    assert len(bank.questions) == 11
    assert {each.maximum for each in q["all_canvas_simple.xml"]} == {1}
    assert q["all_canvas_simple.xml"][-1].kind == "essay"
    pools = file["question_group.xml"]
    assert {tuple(o.text for o in each.options) for each in pools.questions} == {("True", "False")}
    assert [notice.split()[3] for notice in pools.notices] == ["1", "3"]
    for name in ("question_group.xml", "bank_entry_item.xml"):
        assert sum("bank that is not in the file" in each for each in file[name].skipped) == 1
    [essay] = q["essay.xml"]
    assert (essay.kind, essay.maximum) == ("essay", 25)
    assert "his devotion. Write an abstract" in essay.text
    assert [*map(right, q["minimal.zip"])] == [["blue"], ["orange", "banana", "apple"]]

    gift = q["giftFormatPhpExamples.gift"]
    assert (right(gift[0]), right(gift[2]), gift[4].key) == (["no one"], ["False"], "1822 ± 5")
    assert gift[1].text == "Grant is _____ in Grant's tomb."
    [escapes] = q["escapeAll.gift"]
    assert ("".join(o.text for o in escapes.options), right(escapes)) == ("~=#{}:\\", ["\\"])
    [tagged] = q["tag_id_and_two_tags.gift"]
    assert (tagged.kind, tagged.source_id) == ("essay", "393")
    assert tagged.suggested_concepts == ("fred", "barney-wilma")
    assert right(q["multipleAnswersFloat.gift"][0]) == ["Africa", "Asia", "Antarctica"]
    for name, keys in (("questions.aiken.txt", "BA"), ("aiken_errors.txt", "AB")):
        assert "".join(o.label for each in q[name] for o in each.options if o.right) == keys
    assert '&lt;html class="cool"&gt;' in q["questions.aiken.txt"][1].html
    assert len(file["aiken_errors.txt"].skipped) == 3

    assert sorted(e.kind for e in q["bank.xml"]) == ["choice"] * 7 + ["essay"] + ["number"] * 4
    assert len(file["bank.xml"].media) == 2
    assert q["stack_with_tag.xml"][0].suggested_concepts == ("skill quiz",)
    for name in ("exam_text2qti.md", "exam_autonumbered.docx"):
        assert [each.maximum for each in q[name]] == [1, 4, 1]
    assert ["<table>" in each.html for each in q["exam_autonumbered.docx"]] == [False, True, False]


def test_a_qti_item_with_parts_that_are_not_used_lists_what_was_skipped():
    reading = own("canvas.zip")
    [question] = reading.questions
    assert (question.maximum, question.kind, right(question)) == (2.5, "several", ["third"])
    assert reading.skipped == (
        "The picture “https://example.org/far.png” is on another site and is not fetched (Q1).",
        "Feedback for students is left out (Q1).",
        "A rubric is left out (Q1).",
        "The text “Good luck” asks nothing, and is left out.",
        "A question is held in a bank that is not in the file (i9).",
    )
    assert list(reading.media.values()) == [PNG]
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in question.html
    assert not any(word in question.html for word in ("go()", "style", "example.org"))


def test_qti_2_takes_its_order_from_the_test():
    reading = own("qti2.zip")
    assert [q.text for q in reading.questions] == [f"Sort {n}. [picture] How?" for n in "za"]
    assert right(reading.questions[0]) == ["Merge"]
    assert "The question “items/gone.xml” is not in the file." in reading.skipped


def test_moodle():
    choice, cloze = own("moodle.xml").questions
    assert (choice.maximum, right(choice)) == (2, ["O(n^2)"])
    assert choice.suggested_concepts == ("Selection sort", "Sorting")
    assert all(part in choice.html for part in ("<mfrac>", r"# \(kept\)</pre>", 'src="image:'))
    assert (cloze.text, cloze.maximum) == ("A _____ has a _____.", 3)
    assert cloze.key == "1: heap\n2: root"


def test_gift():
    reading = own("gift.txt")
    choice, true, number = reading.questions
    assert (right(choice), choice.suggested_concepts) == (["Merge"], ("Stability", "Sorting"))
    assert (true.text, right(true)) == ("Is List<String> a type: yes?", ["True"])
    assert number.key == "3 ± 2"
    assert "“Broken {=a ~b” is left out" in reading.skipped[-1]


def test_an_unfinished_aiken_question_does_not_swallow_the_next():
    reading = own("aiken.txt")
    assert [(q.text, right(q)) for q in reading.questions] == [
        ("E. coli is a <cell>, Zoë?", ["Yes"]),
        ("Which sort is stable?", ["Merge"]),
    ]
    assert reading.skipped == ("“Unfinished” is left out: it has no ANSWER line (line 5).",)


def test_markdown():
    reading = own("quiz.md")
    first, second = reading.questions
    assert (reading.heading, first.suggested_concepts) == ("Quiz 2", ("Recursion",))
    assert first.text.startswith(r"Zoë pays $5 or $6. What is \sum_{i=1}^n i for a List<String>?")
    assert "1. not_a_question = {}\n\na) not_an_option\n</code></pre>" in first.html
    assert (first.maximum, right(first)) == (3, ["n(n+1)/2"])
    assert (second.maximum, second.key) == (2, "Merge sort")


def test_word_and_a_correction_to_its_split():
    first, second = own("exam.docx").questions
    assert (first.maximum, right(first)) == (2, ["Two"])
    assert "<mfrac><mrow><mi>x</mi><mo>+</mo><mn>1</mn></mrow><mrow><mroot>" in first.html
    assert first.text == "Simplify (2 pts) (x+1)/(√2)"
    assert "withdrawn" not in first.html
    assert second.html.startswith('<p>Sort the bars.<img src="image:')
    assert "<pre><code>1. if a &lt; b:</code></pre><table>" in second.html
    split = own("exam.docx", answers={"block:8": "question"}).questions
    assert [each.maximum for each in split] == [2, None, 4]


@pytest.mark.parametrize("name", ["gift.txt", "aiken.txt", "quiz.md"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_saved_on_windows_reads_the_same(name, encoding):
    saved = TEXTS[name].replace("\n", "\r\n").encode(encoding)
    assert read(Source(name, saved)).questions == own(name).questions


def test_a_table_whose_cells_look_like_questions_stays_a_table():
    text = 'question,concept,notes\nQ1,Arrays,"see\n1. this {=a ~b}"\n'
    assert [read(Source(name, text.encode())).kind for name in ("a.csv", "a.txt")] == ["map"] * 2


def test_inspect_lists_questions_and_what_was_skipped(tmp_path):
    (path := tmp_path / "canvas.zip").write_bytes(FILES["canvas.zip"])
    assert "A rubric is left out (Q1)." in CliRunner().invoke(inspect, [str(path)]).output
    summary = json.loads(CliRunner().invoke(inspect, [str(path), "--json"]).output)
    assert (summary["format"], summary["questions"], len(summary["skipped"])) == ("qti-1.2", 1, 5)


def test_entities_are_refused():
    xml = '<!DOCTYPE quiz [<!ENTITY a "b">]><quiz><question type="essay">&a;</question></quiz>'
    with pytest.raises(InputError, match="declares entities"):
        read(Source("quiz.xml", xml.encode()))


def test_limits():
    with pytest.raises(InputError, match="20,000 entries"):
        read(Source("many.zip", zipped(dict.fromkeys(map(str, range(20_001)), b""))))
    with pytest.raises(InputError, match="2,000 questions"):
        read(Source("many.gift", b"Why?{}\n\n" * 2_001))


@pytest.mark.parametrize(
    "html",
    [
        '<a href="javascript:go()">x</a>',
        '<img src="//example.org/go().png">',
        '<svg onload="go()"></svg>',
        '<math href="javascript:go()"><mtext><img src=x onerror=go()></mtext></math>',
        '<form action="go()"><button id="go()" hx-get="go()">x</button></form>',
    ],
)
def test_nothing_active_survives_cleaning(html):
    assert "go()" not in markup.clean(html)


def test_a_formula_keeps_its_text_as_text():
    assert "&lt;b&gt;" in markup.clean(markup.formula(r"\text{<b>}")).partition("<mtext>")[2]
    assert markup.formula(r"\left( x") == r"<code>\left( x</code>"


@pytest.mark.parametrize("name", FILES)
def test_editing_a_question_without_changes_keeps_it(name):
    for question in own(name).questions:
        again = markup.prepare(markup.from_markdown(to_markdown(question.html)), str, print)
        assert markup.plain_text(again) == question.text
        for tag in ("<math", "<img", "<table", "<pre"):
            assert again.count(tag) == question.html.count(tag)


def corrupt(data, rng):
    data = bytearray(data.encode() if isinstance(data, str) else data)
    pieces = [
        b"{",
        b"}",
        b"\0",
        b"\n",
        b"=",
        b"$$",
        b"\\(",
        b"&#1;",
        b"&lt;",
        b"%",
        b"nan",
        b"\xff",
    ]
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.choice(pieces), rng.randbytes(1), data[other : other + 30]])
        data[at : at + rng.choice([0, 1, 1, 8, 200])] = new
    return bytes(data)


@pytest.mark.parametrize("name", FILES)
def test_any_corruption_ends_in_a_reading_or_an_input_error(name):
    outcomes = set()
    for seed in range(250):
        rng = random.Random(seed)
        if name in ARCHIVES and seed % 3:
            entry = rng.choice(list(ARCHIVES[name]))
            data = zipped(ARCHIVES[name] | {entry: corrupt(ARCHIVES[name][entry], rng)})
        else:
            data = corrupt(FILES[name], rng)
        reading = preview(Source(name, data))  # It catches InputError and nothing else.
        assert not any("\0" in each.html + each.key + each.title for each in reading.questions)
        outcomes.add((reading.error is None, len(reading.questions)))
    assert len(outcomes) > 1
