from collections import Counter

import pytest
from django.urls import reverse

from knowzones.apps.grading import api

SECOND = {"kind": api.Grade.Kind.SECOND}


def test_kappa_of_a_worked_table():
    # Observed 35/50; chance 0.5 * 0.6 + 0.5 * 0.4; so (0.7 - 0.5) / (1 - 0.5).
    pairs = {(True, True): 20, (True, False): 5, (False, True): 10, (False, False): 15}
    assert api.Agreement("", Counter(pairs)).kappa == pytest.approx(0.4)
    assert api.Agreement("", Counter({(True, True): 9})).kappa is None


def test_the_sample_is_dealt_blind_to_someone_else(question, answered, tag, deal, graders):
    ann, ben, _ = graders
    tag(ann, answered(*[(3, f"text {n}") for n in range(100)]), "101")
    api.change_plan(question, sample_percent=10)
    assert not deal(ann, pile=api.Pile.SECOND).cards
    cards = deal(ben, pile=api.Pile.SECOND).cards
    assert [(card.version, card.points) for card in cards] == [(None, None)] * 10
    answer = question.answers.get(pk__in=cards[0].revisions)
    with pytest.raises(api.NotYours):
        api.history_of(answer, ben.memberships.get())
    tag(ben, [answer], "111", **SECOND)
    for user in (ann, ben):
        assert [v.author for v in api.history_of(answer, user.memberships.get())] == [user.name]
    assert len(deal(ben, pile=api.Pile.SECOND).cards) == 9


def test_a_difference_counts_once_until_and_after_it_is_settled(
    course, question, answered, tag, counted, graders, instructor, client_of
):
    ann, ben, _ = graders
    *group, agreed = answered((None, "x"), (None, "x"), (3, "y"))
    tag(ann, group, "100", by_share=True)
    tag(ann, [agreed], "011")
    tag(ben, group[:1], "110", by_share=True, **SECOND)
    tag(ben, [agreed], "011", **SECOND)
    assert counted() == {"S000": "100", "S001": "100", "S002": "011"}
    by_skill, by_grader = api.agreement_in(question)
    assert [(each.agreed, each.compared) for each in by_skill] == [(2, 2), (1, 2), (2, 2)]
    assert [(g.name, g.stricter, g.kinder) for g in by_grader] == [("Ann", 1, 0), ("Ben", 0, 1)]

    client, url = client_of(instructor), reverse("grading:agreement", args=[course.pk, question.pk])
    [shown] = client.get(url).context["differences"]
    assert [row["disputed"] for row in shown["rows"]] == [False, True, False]
    form = {row["key"]: "shown" for row in shown["rows"][:2]} | {shown["rows"][2]["key"]: "not"}
    form |= {"token": shown["token"], "revisions": shown["revisions"], "by_share": "1"}
    client.post(url, form | {"question_revision": question.revision})
    assert counted() == {"S000": "110", "S001": "110", "S002": "011"}
    assert sorted(question.answers.values_list("points", flat=True)) == [3, 4, 4]
    assert not api.differences_in(question)
    assert api.agreement_in(question) == (by_skill, by_grader)


def test_a_clash_that_its_grader_leaves_goes_to_the_instructor(question, answered, tag, graders):
    answers = answered((3, "x"))
    tag(graders[0], answers, "100")
    with pytest.raises(api.AnswerChanged):
        tag(graders[1], answers, "111")
    [difference] = api.differences_in(question)
    assert [opinion.author for opinion in difference.opinions] == ["Ann", "Ben"]
    assert api.agreement_in(question)[1] == []
