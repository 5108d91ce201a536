import pytest

from knowzones.apps.exams import api
from knowzones.apps.graphs.api import find_concepts
from knowzones.apps.responses.api import Answer, store_tags
from knowzones.engine.zones.vocabulary import Skill
from knowzones.errors import InputError


def test_questions_match_in_any_spelling_and_keep_their_order(exam, questions):
    found = api.questions_named(exam, ["q10", " q2 ", "Q10", "A"])
    assert found[" q2 "] == questions[1]
    assert [question.name for question in exam.questions.all()] == ["Q1", "Q2", "Q3", "q10", "A"]


def test_voided_questions_do_not_count_as_unmapped(course, questions):
    api.create_exam(course, "Empty")
    api.set_skills(course, {questions[0]: [Skill("A"), Skill("B")]})
    api.update_questions(course, {questions[1]: {"voided": True}})
    assert [(e.question_count, e.unmapped_count) for e in api.exams_of(course)] == [(3, 1), (0, 0)]


def test_only_a_real_change_of_skills_raises_the_revision(course, questions):
    for skills in ([Skill("A"), Skill("a")], [Skill("A")], [Skill("A", 3)]):
        api.set_skills(course, {questions[0]: skills})
    questions[0].refresh_from_db()
    assert questions[0].revision == 2
    assert api.skills_of(questions)[questions[0].pk] == (Skill("A", 3),)


def test_a_typo_is_forgotten_but_a_tagged_concept_keeps_its_tags(course, questions):
    first = questions[0]
    api.edit_skills(first, add=[Skill("Typo"), Skill("Tagged"), Skill("Kept")])
    tagged = find_concepts(course, ["Tagged"])["Tagged"]
    store_tags(course, {(course.students.get().pk, first.pk): {(tagged.pk, 2): True}})
    api.edit_skills(first, remove=[Skill("typo"), Skill("Tagged")])
    assert api.skills_of([first]) == {first.pk: (Skill("Kept"),)}
    assert {concept.name for concept in course.concepts.all()} == {"Tagged", "Kept"}
    assert tagged.tags.count() == 1


@pytest.mark.parametrize(
    "change",
    [
        {"maximum": 3.5},
        {"maximum": None},
        {"maximum": 0},
        {"maximum": float("nan")},
        {"pass_share": 0},
        {"pass_share": 60},
        {"format": "essay"},
        {"purpose": "other"},
    ],
    ids=str,
)
def test_a_refused_change_names_its_question_and_saves_nothing(course, exam, questions, change):
    before = list(exam.questions.values())
    with pytest.raises(InputError, match="Q1"):
        api.update_questions(course, {questions[1]: {"voided": True}, questions[0]: change})
    assert list(exam.questions.values()) == before


def test_a_maximum_may_come_down_to_the_highest_mark(course, exam, questions):
    api.update_questions(course, {questions[0]: {"maximum": 4}, questions[1]: {"voided": True}})
    assert list(exam.questions.values_list("maximum", "voided")) == [
        (4, False),
        (5, True),
        (5, False),
    ]


def test_deleting_an_exam_takes_its_marks_and_leaves_the_students(course, exam, questions):
    api.set_skills(course, {questions[0]: [Skill("A")]})
    api.delete_exam(exam)
    assert (Answer.objects.count(), course.concepts.count(), course.students.count()) == (0, 0, 1)
