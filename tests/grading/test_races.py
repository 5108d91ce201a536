"""Graders on threads of their own. Run on PostgreSQL too: SQLite's one writer hides races."""

import uuid
from functools import partial

import pytest

from knowzones.apps.exams.api import edit_skills
from knowzones.apps.grading import api
from knowzones.engine.zones.vocabulary import Skill
from tests.jobs.test_races import together

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize("count", [2, 3])
def test_of_graders_on_one_answer_one_counts_and_every_version_is_kept(
    answered, tag, counted, graders, count
):
    verdicts = ["100", "010", "001"]

    def attempt(user, answer, shown):
        try:
            tag(user, [answer], shown)
        except api.AnswerChanged as clash:
            return clash.revisions, api.history_of(answer, user.memberships.get())
        return None

    for answer in answered(*[(3, "x")] * 5):
        told = together([partial(attempt, graders[n], answer, verdicts[n]) for n in range(count)])
        assert told.count(None) == 1
        winner = told.index(None)
        assert counted()[answer.student.code] == verdicts[winner]
        assert answer.judgements.count() == count
        for user, outcome in zip(graders, told, strict=False):
            if outcome:
                revisions, versions = outcome
                assert revisions == {answer.pk: 1}
                assert {user.name, graders[winner].name} <= {each.author for each in versions}


def test_a_save_sent_several_times_at_once_is_stored_once(answered, tag, grader):
    answers = answered((None, "x"))
    together([partial(tag, grader, answers, "101", by_share=True, token=uuid.uuid4())] * 4)
    assert answers[0].judgements.count() == answers[0].replaced_marks.count() == 1


def test_graders_who_start_together_get_different_answers(answered, deal, graders):
    answered(*[(3, f"text {n}") for n in range(20)])
    deals = together([partial(deal, user, 6) for user in graders])
    assert len({pk for each in deals for card in each.cards for pk in card.revisions}) == 18


def test_a_skill_added_during_a_save_is_unjudged(question, answered, tag, deal, counted, grader):
    answers = answered((3, "x"))
    add = partial(edit_skills, question, add=[Skill("Recursion")])
    together([add, partial(tag, grader, answers, "111")])
    assert counted() == {"S000": "111"}
    assert len(deal(grader).cards) == 1


def test_an_instructors_edit_at_the_same_moment_loses_neither(answered, tag, grader, instructor):
    [answer] = answered((3, "x"))

    def attempt(user):
        try:
            return tag(user, [answer], "111")
        except api.AnswerChanged:
            return None

    together([partial(attempt, grader), partial(attempt, instructor)])
    versions = api.history_of(answer, instructor.memberships.get())
    assert sorted(each.author for each in versions) == ["Grader", "Instructor"]
    assert [each.current for each in versions] == [True, False]
