import math
import uuid

import pytest

from knowzones.apps.exams.api import edit_skills
from knowzones.apps.grading import api
from knowzones.apps.inference.api import status_of
from knowzones.apps.responses.api import Judgement, import_files, undo_import
from knowzones.engine.zones.vocabulary import Skill


def history(answer, user):
    answer.refresh_from_db()
    return api.history_of(answer, user.memberships.get())


def test_the_history_shows_a_graders_tags_and_the_instructors_edit(
    answered, tag, counted, grader, instructor
):
    [answer] = answered((3, "x"))
    tag(grader, [answer], "100")
    answer.refresh_from_db()
    tag(instructor, [answer], "110", comment="The loop is right")
    first, second = history(answer, grader)
    assert (first.author, first.current, first.shown(first.tags)) == ("Grader", False, (1, 0, 0))
    assert (second.author, second.comment) == ("Instructor", "The loop is right")
    assert first.at < second.at
    assert counted() == {"S000": "110"}


def test_a_skill_added_meanwhile_stays_unjudged_and_the_answer_comes_back(
    question, answered, tag, deal, counted, grader
):
    [answer] = answered((3, "x"))
    edit_skills(question, add=[Skill("Recursion")])
    saved = tag(grader, [answer], "111")
    assert saved.question.revision > question.revision
    assert "Recursion" in saved.skills.values()
    assert counted() == {"S000": "111"}
    [card] = deal(grader).cards
    assert card.version.shown(saved.skills) == (True, True, True, None)


def test_a_tagged_skill_taken_off_its_question_is_recomputed(
    course, question, answered, tag, deal, counted, grader, run_jobs
):
    first, second = answered((3, "x"), (3, "y"))
    tag(grader, [first], "101")
    run_jobs()
    edit_skills(question, remove=[Skill("Loops")])
    assert [job.kind for job in run_jobs()] == ["zones"]
    course.refresh_from_db()
    assert status_of(course).run.revision == course.revision
    tag(grader, [second], "011")  # From a page that still lists the skill.
    assert counted() == {"S000": "11", "S001": "01"}
    assert len(history(first, grader)[0].tags) == 3
    assert not deal(grader).cards


def test_tags_and_points_by_hand_survive_a_second_import(
    course, question, tag, counted, grader, instructor
):
    files = {
        "marks.csv": b"student,Q1\nS000,3\nS001,2\n",
        "tags.csv": b"student,question,concept,shown\nS000,Q1,Arrays,no\nS001,Q1,Arrays,no\n",
    }
    import_files(course, instructor, files, question.exam)
    answer = question.answers.get(student__code="S000")
    tag(grader, [answer], "110")
    import_files(course, instructor, files, question.exam)
    assert counted() == {"S000": "110", "S001": "0"}
    for upload in course.imports.order_by("-applied_at", "-pk"):
        undo_import(course, upload.pk)
    assert counted() == {"S000": "110"}


@pytest.mark.parametrize(
    ("mark", "shown", "options", "points"),
    [
        (None, "101", {"by_share": True}, 4),
        (None, "111", {"by_share": True}, 6),
        (None, "101", {"points": 2.5}, 2.5),
        (None, "", {"blank": True, "by_share": True}, 0),
        (3, "111", {}, 3),
        (3, "000", {"points": 0}, 0),
    ],
)
def test_points(answered, tag, deal, grader, mark, shown, options, points):
    [answer] = answered((mark, "x"))
    tag(grader, [answer], shown, **options)
    [version] = history(answer, grader)
    assert answer.points == points
    assert len(version.tags) == len(shown)
    assert [old.points for old in answer.replaced_marks.all()] == [mark] * (mark != points)
    assert not deal(grader).cards


@pytest.mark.parametrize(
    ("failure", "options"),
    [
        (api.BadPoints, {"points": 6.5}),
        (api.BadPoints, {"points": -1}),
        (api.BadPoints, {"points": math.nan}),
        (api.BadComment, {"comment": "x" * 2001}),
        (api.BadComment, {"comment": "\0"}),
        (api.NotYours, {"kind": api.Grade.Kind.SETTLED}),
        (api.NoSecondOpinion, {"kind": api.Grade.Kind.SECOND}),
    ],
)
def test_a_refused_save_stores_nothing(answered, tag, grader, failure, options):
    with pytest.raises(failure):
        tag(grader, answered((3, "x")), "111", **options)
    assert not Judgement.objects.exists()


def test_other_named_failures(question, answered, tag, grader, researcher, outsider):
    [answer] = answered((3, "x"))
    for user in (researcher, outsider):
        with pytest.raises(api.NotYours):
            tag(user, [answer], "111")
    member, seen = grader.memberships.get(), (question.pk, question.revision)
    with pytest.raises(api.UnknownSkill):
        api.save(member, api.Save(*seen, {answer.pk: 0}, {(0, 2): api.Verdict(True)}))
    with pytest.raises(api.AnswerGone):
        api.save(member, api.Save(*seen, {answer.pk + 1: 0}))


def test_a_correction_sent_before_the_reply_follows_its_own_save(answered, tag, counted, graders):
    ann, ben, _ = graders
    answers, first, second = answered((3, "x")), uuid.uuid4(), uuid.uuid4()
    tag(ann, answers, "100", token=first)
    tag(ann, answers, "110", token=second, follows=first)
    tag(ann, answers, "111", follows=second)
    assert counted() == {"S000": "111"}
    clashed = uuid.uuid4()
    for options in ({"token": clashed}, {"token": clashed}, {"follows": clashed}):
        with pytest.raises(api.AnswerChanged):
            tag(ben, answers, "000", **options)
    assert counted() == {"S000": "111"}


def test_a_group_is_saved_but_for_the_answer_that_changed(answered, tag, counted, graders):
    answers = answered((3, "x"), (3, "x"))
    tag(graders[0], answers[:1], "100")
    with pytest.raises(api.AnswerChanged) as raised:
        tag(graders[1], answers, "111")
    assert raised.value.revisions == {answers[0].pk: 1}
    assert counted() == {"S000": "100", "S001": "111"}


def test_a_confirmed_mark_outlives_its_import(course, question, tag, grader, instructor):
    files = {"marks.csv": b"student,Q1\na,3\nb,3\n"}
    import_files(course, instructor, files, question.exam)
    confirmed, only_tagged = question.answers.order_by("student")
    tag(grader, [confirmed], "100", points=3)
    tag(grader, [only_tagged], "100")
    undo_import(course, course.imports.get().pk)
    assert [answer.points for answer in question.answers.order_by("student")] == [3, None]
    assert [version.points for version in history(confirmed, instructor)] == [3]
