import uuid

import pytest
from django.utils import timezone

from knowzones.apps.exams.api import Question, questions_named, set_skills, update_questions
from knowzones.apps.grading import api
from knowzones.apps.responses.api import Mark, store_marks
from knowzones.engine.zones.vocabulary import Skill


def texts(dealt):
    return [(card.text, len(card.revisions)) for card in dealt.cards]


def test_partial_marks_come_first_and_full_and_zero_need_nobody(question, answered, deal, grader):
    answered((None, "unmarked"), (6, "full"), (0, "zero"), (2, "one"), (3, "two"), (3, "two"))
    assert texts(deal(grader)) == [("two", 2), ("one", 1), ("unmarked", 1)]
    api.change_plan(question, tag_every_mark=True)
    assert sorted(texts(deal(grader))[3:]) == [("full", 1), ("zero", 1)]


def test_a_bare_mark_on_a_single_skill_needs_nobody(course, question, answered, deal, grader):
    answered((3, ""), (3, "x"))
    assert len(deal(grader).cards) == 2
    set_skills(course, {question: [Skill("Arrays")]})
    assert texts(deal(grader)) == [("x", 1)]


def test_an_instructor_finds_a_student_or_a_graders_work(answered, tag, deal, grader, instructor):
    tag(grader, answered((3, "x"), (6, "y"))[:1], "101")
    for user, find, found in [
        (instructor, "s001", "y"),
        (instructor, "grader", "x"),
        (grader, "S001", "x"),
    ]:
        assert texts(deal(user, pile=api.Pile.GRADED, find=find)) == [(found, 1)]


def test_only_truly_identical_answers_are_grouped(answered, deal, grader):
    answered(
        *[(3, "Co"), (3, " Co \r\n"), (3, "CO"), (2, "Co")],
        *[(3, "if a:\n  b\nc"), (3, "if a:\n  b\n  c"), (3, ""), (3, "")],
    )
    assert [count for _, count in texts(deal(grader))] == [2, 1, 1, 1, 1, 1, 1]


def test_claims_keep_others_off_until_they_end_or_expire(answered, deal, graders):
    ann, ben, cy = graders
    [answer], sitting = answered((3, "x")), uuid.uuid4()
    assert deal(ann, sitting=sitting).cards
    assert (deal(ben).cards, deal(ben).with_others) == ([], 1)
    api.release(ann.memberships.get(), sitting)
    assert deal(ben).cards
    api.Claim.objects.update(expires_at=timezone.now())
    assert deal(ben, 0, holding=[answer.pk]).lost == []
    assert not deal(cy).cards
    api.Claim.objects.update(expires_at=timezone.now())
    assert deal(cy).cards
    assert deal(ben, 0, holding=[answer.pk]).lost == [answer.pk]


def test_void_and_regrade(question, answered, tag, deal, counted, grader, instructor):
    def progress():
        [row] = api.progress_by_question(instructor.memberships.get())
        return row.graded, row.left

    first, *_ = answered((None, "x"), (3, "y"), (6, "z"))
    tag(grader, [first], "111", by_share=True)
    assert progress() == (1, 1)
    api.void(question)
    assert (counted(), deal(grader).cards) == ({}, [])
    api.void(question, False)
    api.regrade(question, instructor)
    assert (progress(), counted()) == ((0, 2), {"S000": "111"})
    first.refresh_from_db()
    tag(grader, [first], "110", by_share=True)
    assert texts(deal(grader)) == [("y", 1)]
    [work] = api.progress_by_grader(instructor.memberships.get())
    assert (work.name, work.answers) == ("Grader", 1)


def keyed(question, kind, key, *words):
    options = [{"label": "ABC"[n], "text": text, "html": text} for n, text in enumerate(words)]
    Question.objects.filter(pk=question.pk).update(kind=kind, key=key, options=options)
    question.refresh_from_db()


@pytest.mark.parametrize(
    ("kind", "key", "words", "marks"),
    [
        ("choice", ["B"], ["1, 2", "Heap"], {"b": 6, " heap": 6, "1, 2": 0, "A": 0, "Pile": None}),
        ("several", ["A", "C"], ["x", "y", "z"], {"z; x": 6, "A,C": 6, "AC": 6, "x": 0, "ABC": 0}),
        ("choice", ["A"], ["B", "A"], {"A": None, "(A)": 6}),
    ],
)
def test_choices_are_marked_from_the_key(question, answered, instructor, kind, key, words, marks):
    answered(*[(None, text) for text in marks])
    keyed(question, kind, key, *words)
    api.mark_from_key(question, instructor)
    assert dict(question.answers.values_list("text", "points")) == marks


def test_a_corrected_key_changes_marks_only_on_a_regrade(question, answered, instructor):
    [answer] = answered((0, "B"))
    keyed(question, "choice", ["B"], "x", "y")
    assert api.mark_from_key(question, instructor) == 0
    api.regrade(question, instructor)
    answer.refresh_from_db()
    [change] = api.history_of(answer, instructor.memberships.get())
    assert (answer.points, change.author, change.comment) == (6, "Instructor", "It was 0.")


def test_the_way_on_leads_to_answers_that_need_a_person(course, question, answered, deal, graders):
    ann, ben, _ = graders
    student = answered((3, "x"))[0].student_id
    made = questions_named(question.exam, ["Q2", "Q3", "Q4", "Q5"])
    _, marked, choice, essay = made.values()
    update_questions(course, {each: {"maximum": 1} for each in made.values()})
    keyed(choice, "choice", ["B"], "x", "y")
    marks = {marked: Mark(1, "x"), choice: Mark(None, "A"), essay: Mark(None, "x")}
    store_marks(course, {(student, each.pk): mark for each, mark in marks.items()})
    assert api.next_question(ann.memberships.get(), question) == essay
    assert api.next_question(ann.memberships.get(), essay) == question
    deal(ben)
    assert api.next_question(ann.memberships.get(), essay) is None
