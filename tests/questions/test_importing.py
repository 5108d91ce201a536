import pytest
from django.urls import reverse

from knowzones.apps.exams import api as exams
from knowzones.apps.responses import api
from knowzones.errors import InputError
from knowzones.formats import Source
from tests.questions.samples import FILES, PNG

MARKS = b"student,1a,1b\nmax,5,4\n0429,5,0\n"
TWO = b"Why is merge sort stable?{}\n\nHow many swaps?{#3}\n"


@pytest.fixture
def load(course, instructor):
    return lambda name, data, exam=None: api.import_files(course, instructor, {name: data}, exam)[0]


def texts(exam):
    return dict(exam.questions.values_list("name", "text"))


@pytest.mark.parametrize("name", FILES)
def test_each_format_makes_an_exam_and_is_undone(course, load, name):
    first = load(name, FILES[name])
    question = course.exams.get().questions.first()
    assert question.text
    assert question.key in (["A"], ["B"])
    again = load(name, FILES[name])
    assert course.exams.count() == 1
    assert again.changes["questions"]["new_questions"] == []
    for each in (again, first):
        api.undo_import(course, each.pk)
    assert not course.exams.exists()


def test_questions_join_an_exam_with_marks_and_leave_its_maxima(course, load):
    load("midterm.csv", MARKS)
    exam = course.exams.get()
    done = load("moodle.xml", FILES["moodle.xml"], exam)
    first, second = exam.questions.all()
    assert (first.name, first.maximum, first.key, first.format) == ("1a", 5, ["B"], "choice")
    assert (first.suggestions, second.kind) == (["Selection sort", "Sorting"], "blanks")
    api.undo_import(course, done.pk)
    assert texts(exam) == {"1a": "", "1b": ""}
    assert api.Answer.objects.count() == 2


def test_questions_do_not_join_another_exam_for_having_its_numbers(course, load):
    load("midterm.csv", b"student,Q1,Q2\nmax,5,4\n0429,5,0\n")
    load("final.gift", TWO)
    assert [exam.name for exam in course.exams.all()] == ["Midterm", "Final"]


def test_wording_outweighs_order(course, load):
    load("quiz.gift", TWO)
    load("quiz.gift", b"New?{}\n\nHow many swaps?{#4}\n\nWhy is a merge sort stable?{}\n")
    exam = course.exams.get()
    assert texts(exam) == {
        "Q1": "Why is a merge sort stable?",
        "Q2": "How many swaps?",
        "Q3": "New?",
    }
    assert exam.questions.get(name="Q2").key == ["4"]


def test_results_in_another_order_find_their_questions_by_wording(course, load):
    load("quiz.gift", TWO)
    header = "name,id,sis_id,section,section_id,submitted,7: How many swaps?,1.0,"
    header += "8: Why is merge sort stable?,4.0,n correct,n incorrect,score\n"
    row = "Ana,1,00123,A,1,2027-01-01 10:00:00 UTC,3,1.0,Ties,2.5,1,1,3.5\n"
    load("results.csv", (header + row).encode(), course.exams.get())
    assert dict(api.Answer.objects.values_list("question__name", "points")) == {"Q1": 2.5, "Q2": 1}
    assert course.exams.get().questions.get(name="Q2").key == ["3"]


def test_pairs_can_be_corrected(course, instructor, load):
    load("midterm.csv", MARKS)
    batch = api.receive(course, instructor, [Source("midterm.gift", TWO)])
    [run] = api.preview_batch(course, batch).runs
    assert [(pair.choice, pair.reason) for pair in run.pairs] == [
        ("=1a", "by order"),
        ("=1b", "by order"),
    ]

    def choose(*choices):
        replies = {f"choice:{pair.key}": c for pair, c in zip(run.pairs, choices, strict=True)}
        api.revise(api.waiting(course, batch).get(), replies)

    choose("=1b", "=1b")
    with pytest.raises(InputError, match="Two of the file's questions go to 1b"):
        api.apply_batch(course, batch)
    choose("=1b", "skip")
    api.apply_batch(course, batch)
    assert texts(course.exams.get()) == {"1a": "", "1b": "Why is merge sort stable?"}


def test_undoing_keeps_what_was_edited_since(course, load):
    done = load("quiz.gift", TWO)
    exam = course.exams.get()
    exams.write_question(exam, exams.Typed("Why", "Mine"), exam.questions.first())
    api.undo_import(course, done.pk)
    assert texts(exam) == {"Why": "<p>Mine</p>"}


def test_pictures_are_served_by_membership(course, load, client_of, grader, researcher, outsider):
    load("canvas.zip", FILES["canvas.zip"])
    url = reverse("exams:image", args=[course.pk, course.images.get().digest])
    response = client_of(grader).get(url)
    assert (response.content, response["Content-Type"]) == (PNG, "image/png")
    assert response["Content-Security-Policy"].startswith("sandbox")
    assert [client_of(user).get(url).status_code for user in (researcher, outsider)] == [403, 404]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (exams.Typed(" q2 "), "already has a question named “Q2”"),
        (exams.Typed("Q1", kind="choice", options=[("a", True)]), "at least two options"),
        (exams.Typed("Q1", kind="choice", options=[("a", True), ("b", True)]), "one right option"),
        (exams.Typed("Q1", kind="number", key=["about 3"]), "must be like 1822"),
        (exams.Typed("Q1", picture=b"text"), "must be a PNG"),
        (exams.Typed("Q1", maximum=-1), "above 0"),
    ],
)
def test_a_refused_edit_changes_nothing(course, load, typed, cause):
    load("quiz.gift", TWO)
    exam = course.exams.get()
    before = texts(exam)
    with pytest.raises(InputError, match=cause):
        exams.write_question(exam, typed, exam.questions.first())
    assert texts(exam) == before


def test_only_instructors_see_keys_or_edit(course, load, client_of, grader, outsider):
    load("quiz.gift", TWO)
    exam = course.exams.get()
    ids = [course.pk, exam.pk, exam.questions.first().pk]
    for user, status in ((grader, 403), (outsider, 404)):
        assert client_of(user).get(reverse("exams:questions", args=ids[:2])).status_code == status
        for name in ("exams:write-question", "exams:move-question"):
            assert client_of(user).post(reverse(name, args=ids)).status_code == status


def test_a_key_with_no_options_survives_an_edit_and_a_paper_with_no_key(course, load):
    load("midterm.csv", MARKS)
    exam = course.exams.get()
    typed = exams.Typed("1a", kind="choice", key=["B"], maximum=5)
    exams.write_question(exam, typed, exam.questions.first())
    load("paper.md", b"1. Which?\n\n2. Why?\n", exam)
    first = exam.questions.first()
    assert (first.text, first.kind, first.key) == ("<p>Which?</p>", "choice", ["B"])
