from concurrent.futures import ThreadPoolExecutor, wait
from itertools import permutations

import numpy as np
import pytest
from django.db import connection, transaction

from knowzones import InputError
from knowzones.apps.exams.api import Question, update_questions
from knowzones.apps.responses import api
from knowzones.formats import Source
from knowzones.formats.joining import read_evidence
from tests.formats.samples import export

ALL = ("marks.csv", "map.csv", "links.csv", "tags.csv")
WHOLE = {
    "students": ["0429", "0430"],
    "questions": {"Q1": (5, ["Arrays", "Loops"]), "Q2": (4, ["Sorting"])},
    "points": {("0429", "Q1"): 5, ("0429", "Q2"): 0, ("0430", "Q1"): 2},
    "tags": [("0430", "Arrays", True), ("0430", "Loops", False)],
    "links": [("Arrays", "Sorting"), ("Indexing", "Arrays")],
}


def reply(course, batch, replies):
    api.revise(api.waiting(course, batch).first(), replies)


@pytest.mark.parametrize("order", list(permutations(ALL))[::5])
def test_files_come_in_any_order(load, seen, order):
    load(*order)
    assert seen() == WHOLE


def test_a_map_before_its_marks(course, load, seen):
    for name in ("links.csv", "map.csv", "marks.csv", "tags.csv"):
        load(name)
    assert seen() == WHOLE
    assert course.exams.count() == 1


def test_maxima_left_for_a_later_map(course, files, load, seen, stage):
    batch = stage(marks=files["marks.csv"])
    with pytest.raises(InputError, match=r"marks\.csv, row 1: .*maximum mark for Q1"):
        api.apply_batch(course, batch)
    reply(course, batch, {"choice:maxima": "later"})
    api.apply_batch(course, batch)
    with pytest.raises(InputError, match=r"low\.csv, row 2: .*0429.* 5 on Q1 .*marks\.csv.* of 3"):
        load(low="question,concept,max\nQ1,Arrays,3\nQ2,Sorting,4\n")
    load("map.csv", "links.csv", "tags.csv")
    assert seen() == WHOLE


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"marks": "student,Q1,Q2\na,1,1\nb,7,0\n"}, r"marks\.csv, row 3.*above .*5"),
        ({"marks": "student,Q1,Q2\na,1,1\na,2,0\n"}, r"marks\.csv, row 3.*(twice|row 2)"),
        ({"marks": "student,Q1,Q2,Q3\na,1,1,1\n"}, r"marks\.csv, row 1: .*Q3 is missing from map"),
        ({"marks": ""}, r"marks\.csv.*empty"),
        ({"marks": "%PDF-1.7\n\0\0"}, r"marks\.csv"),
        ({"links": "prerequisite,concept\nA,B\nB,A\n"}, r"links\.csv, row 3.*cycle"),
        ({"links": f"prerequisite,concept\nA,{'B' * 300}\n"}, r"links\.csv, row 2.*longer"),
        ({"tags": "student,question,concept,shown\na,Q2,Loops,1\n"}, r"tags\.csv, row 2.*not test"),
        ({"tags": "student,question,concept,shown\na,Q9,Loops,1\n"}, r"tags\.csv, row 2.*Q9"),
    ],
)
def test_bad_input_is_named_and_saves_nothing(course, files, stage, bad, message):
    good = {name.removesuffix(".csv"): files[name] for name in ALL[:3]}
    with pytest.raises(InputError, match=message):
        api.apply_batch(course, stage(**good | bad))
    course.refresh_from_db()
    assert course.revision == 0
    assert not any(rows.exists() for rows in (course.students, course.exams, course.concepts))
    assert not course.imports.exclude(state="waiting")


def test_a_cycle_through_stored_links(load):
    load("links.csv")
    with pytest.raises(InputError, match=r"more\.csv, row 3: .*cycle: .*Indexing → Arrays"):
        load(more="prerequisite,concept\nA,B\nsorting,indexing\n")


def test_a_partial_map_can_be_accepted(course, load, seen, stage):
    load(marks="student,Q1,Q2\na,1,0\n")
    batch = stage(map="question,concept\nQ1,Arrays\n")
    (decision,) = api.preview_batch(course, batch).runs[0].decisions
    assert decision.prompt == "Question Q2 is missing from map.csv."
    reply(course, batch, {f"choice:{decision.key}": "accept"})
    api.apply_batch(course, batch)
    assert seen()["points"] == {("a", "Q1"): 1}


def test_a_second_exam_with_the_same_question_names_leaves_the_first_alone(course, load):
    load("marks.csv", "map.csv")
    load(final="student,Q1,Q2\n0429,9,9\n", key="question,concept,max\nQ1,Heaps,9\nQ2,Trees,9\n")
    evidence = api.evidence_of(course).evidence
    assert evidence.exams == ("Exam 1", "Final")
    assert [(q.exam, q.skills[0].concept) for q in evidence.questions] == [
        (0, "Arrays"),
        (0, "Sorting"),
        (1, "Heaps"),
        (1, "Trees"),
    ]


def test_one_file_with_two_exams(course, load):
    load(
        marks="student,exam,date,question,score\na,Late,2027-05-01,Q1,1\na,Early,2027-02-01,Q1,0\n",
        map="question,concept\nQ1,Arrays\n",
    )
    evidence = api.evidence_of(course).evidence
    assert evidence.exams == ("Early", "Late")
    assert evidence.points.tolist() == [[0, 1]]


def test_importing_again_keeps_tags_and_marks_under_blanks(course, load, seen, stage, tag_by_hand):
    load("marks.csv", "map.csv")
    tag_by_hand("0430", "Q1", "Loops", True)
    batch = stage(again="student,Q1,Q2\n0429,,0\n0430,3,4\n")
    reply(course, batch, {"choice:exam": f"exam-{course.exams.get().pk}"})
    preview = api.preview_batch(course, batch)
    assert "3 marks: 1 new, 1 changed, 1 unchanged." in preview.runs[0].effects
    assert seen()["points"] == WHOLE["points"]
    api.apply_batch(course, batch, preview.digest)
    load("tags.csv")
    assert seen()["points"] == WHOLE["points"] | {("0430", "Q1"): 3, ("0430", "Q2"): 4}
    assert seen()["tags"] == [("0430", "Loops", True)]
    assert list(api.ReplacedMark.objects.values_list("points", "source__name")) == [
        (2, "marks.csv")
    ]


@pytest.mark.parametrize(("answer", "students"), [("same", 2), ("different", 3)])
def test_a_near_match_is_offered(course, load, stage, answer, students):
    load("marks.csv", "map.csv")
    batch = stage(quiz="student,A\n429,1\n")
    with pytest.raises(InputError, match="429 and 0429"):
        api.apply_batch(course, batch)
    reply(course, batch, {"choice:near": answer})
    api.apply_batch(course, batch)
    assert course.students.count() == students


def test_a_preview_that_no_longer_holds_is_not_applied(course, load, stage):
    batch = stage(quiz="student,A\n0429,1\n")
    digest = api.preview_batch(course, batch).digest
    load("marks.csv", "map.csv")
    with pytest.raises(api.PreviewOutdated):
        api.apply_batch(course, batch, digest)
    assert course.exams.count() == 1


@pytest.mark.django_db(transaction=True)
def test_two_clicks_at_once_apply_once(course, files, stage):
    batch = stage(marks=files["marks.csv"], map=files["map.csv"])

    def click(_):
        try:
            return len(api.apply_batch(course, batch))
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(click, range(2))) == [0, 2]
    assert course.exams.count() == 1


@pytest.mark.django_db(transaction=True)
def test_discarding_a_file_while_it_is_applied_keeps_its_import(course, files, stage):
    batch = stage(marks=files["marks.csv"], map=files["map.csv"])

    def discard():
        try:
            return api.discard(course, batch)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            api.apply_batch(course, batch)
            discarded = pool.submit(discard)
            wait([discarded], timeout=0.5)  # Lets it reach the database before the commit.
        assert not discarded.result()
    assert course.imports.filter(state=api.Import.State.APPLIED).count() == 2


def test_a_preview_lowers_marks_together_with_their_maximum(course, load, stage):
    load("marks.csv", "map.csv")
    batch = stage(rescaled="student,Q1\nOut of,2\n0429,2\n0430,1\n")
    reply(course, batch, {"choice:exam": f"exam-{course.exams.get().pk}"})
    assert api.preview_batch(course, batch).error is None


def test_new_text_under_another_files_mark_is_warned_of(course, load, stage):
    header, _, attempt, _ = export("moodle-responses").splitlines()
    batch = stage(first=f"{header}\n{attempt}\n")
    reply(course, batch, {"choice:maxima": "later"})
    api.apply_batch(course, batch)
    load(own="student,Q2\nOut of,4\n0429,4\n", exam=course.exams.get())
    rewritten = attempt.replace("1 2 3", "3 1").replace(",last,", ",first,", 1)  # One is unmarked.
    batch = stage(again=f"{header}\n{rewritten}\n")
    reply(course, batch, {"choice:exam": f"exam-{course.exams.get().pk}"})
    [run] = api.preview_batch(course, batch).runs
    assert any("text of 1 answer and not the mark" in each for each in run.warnings)
    api.apply_batch(course, batch)
    assert api.Answer.objects.get(text="3 1").points == 4


@pytest.mark.django_db(transaction=True)
def test_a_snapshot_neither_sees_nor_holds_up_a_writer(course, load, seen):
    def write():
        load("links.csv")
        connection.close()

    with api.snapshot(), ThreadPoolExecutor(1) as pool:
        before = seen()
        pool.submit(write).result()
        assert seen() == before
    assert seen()["links"] == WHOLE["links"]


def test_evidence_leaves_out_what_no_longer_counts(course, load, seen):
    load(*ALL)
    load(remap="question,concept\nQ1,Loops\nQ2,Sorting\n")
    assert seen()["tags"] == [("0430", "Loops", False)]
    course.concepts.filter(name="Loops").update(merged_into=course.concepts.get(name="Indexing"))
    assert seen()["tags"] == [("0430", "Indexing", False)]
    update_questions(course, {Question.objects.get(name="Q1"): {"voided": True}})
    assert (seen()["tags"], seen()["points"]) == ([], {("0429", "Q2"): 0})


def test_marks_stored_in_bulk_are_checked(course, load, outsider):
    load("marks.csv", "map.csv")
    answer = api.Answer.objects.get(points=2)
    cell = (answer.student_id, answer.question_id)
    api.store_marks(course, {cell: api.Mark(None, "Zoë’s ‘loop’ %s")})
    with pytest.raises(InputError, match="above the maximum of 5"):
        api.store_marks(course, {cell: api.Mark(6)})
    with pytest.raises(InputError, match="not in the course"):
        api.store_marks(outsider.memberships.get().course, {cell: api.Mark(1)})
    with pytest.raises(InputError, match="above the maximum of 4"):
        update_questions(course, {answer.question: {"maximum": 4}})
    answer.refresh_from_db()
    assert (answer.points, answer.text, answer.revision) == (2, "Zoë’s ‘loop’ %s", 1)


@pytest.mark.parametrize("exam", ["fraction", "ecpe", "slide31"])
def test_an_import_gives_the_evidence_that_assess_reads(course, shared, exam):
    paths = [shared / "exams" / exam / name for name in ALL]
    sources = {path.stem: Source.of(path) for path in paths if path.exists()}
    api.import_files(course, None, {source.name: source.data for source in sources.values()})
    stored = api.evidence_of(course).evidence
    read, _ = read_evidence([sources.pop("marks")], **sources)
    assert (stored.students, stored.questions) == (read.students, read.questions)
    assert stored.links == read.links
    assert sorted(stored.tags.tolist()) == sorted(read.tags.tolist())
    np.testing.assert_array_equal(stored.points, read.points)


def test_a_short_quiz_is_not_taken_for_a_longer_exam_that_awaits_its_marks(course, load):
    load(midterm="question,concept\n" + "".join(f"Q{n},Arrays\n" for n in range(1, 6)))
    load(quiz="student,Q1,Q2\n1,1,0\n")
    assert [exam.name for exam in course.exams.order_by("pk")] == ["Midterm", "Quiz"]
    load(midterm="student,Q1,Q2\n1,1,0\n")
    assert course.exams.count() == 2
    assert api.Answer.objects.filter(question__exam__name="Midterm").count() == 2


@pytest.mark.parametrize("again", ["Quiz 3", "quiz_3 (1)", "Quiz 3 Student Analysis Report (2)"])
def test_an_exam_s_marks_uploaded_again_are_not_counted_twice(course, load, again):
    load(**{"Quiz 3": "student,Q1,Q2\n1,1,0\n"})
    corrected = {again: "student,Q1,Q2\n1,1,1\n"}
    with pytest.raises(InputError, match="Quiz 3 already has marks for these questions"):
        load(**corrected)
    load(**corrected, exam=course.exams.get())
    assert list(api.Answer.objects.values_list("points", flat=True)) == [1, 1]


@pytest.mark.parametrize("filler", ["0", "unknown"])
def test_a_filler_for_a_missing_email_joins_no_two_students(course, load, filler):
    load(first=f"student id,email,Q1\n11,{filler},1\n")
    load(second=f"student id,email,Q7\n12,{filler},0\n")
    assert sorted(course.students.values_list("code", flat=True)) == ["11", "12"]
