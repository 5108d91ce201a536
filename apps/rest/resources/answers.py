from collections import defaultdict
from typing import Any

from django.http import Http404, HttpResponse
from rest_framework import serializers as s

from ...exams.api import Question
from ...grading import api
from ...responses import api as responses
from ..operations import GRADING, Call, Routes
from ..shapes import Asked, Id, Level, Number, Revision, Row, Text
from .courses import COURSE
from .questions import QUESTION

routes = Routes(
    "Answers",
    "Answers with their marks and tags. Many marks or tags at once come as an upload.",
    {
        "question": lambda call: api.questions_for(call.member),
        "answer": lambda call: responses.Answer.objects.filter(
            question__in=api.questions_for(call.member)
        ),
    },
)
ANSWER = COURSE + "answers/<id:answer_id>/"
Kind = api.Grade.Kind


class Tag(Asked):
    concept_id = Id()
    level = Level()
    shown = s.BooleanField()
    comment = Text(default="")


class Tags(s.ListSerializer):
    child = Tag()

    def to_representation(self, tags: dict[api.SkillId, api.Verdict]) -> Any:
        return [
            {"concept_id": concept, "level": level, **verdict._asdict()}
            for (concept, level), verdict in tags.items()
        ]


class Version(s.Serializer):
    """One grader's tags, or a change of the mark or the text."""

    author = s.CharField()
    at = s.DateTimeField()
    what = s.CharField()
    current = s.BooleanField()
    blank = s.BooleanField(allow_null=True)
    points = s.FloatField(allow_null=True)
    comment = Text()
    tags = Tags()


class Answer(Row):
    versions = Version(many=True, help_text="The tags that count now.")

    class Meta:
        model = responses.Answer
        fields = ["id", "question", "student", "text", "points", "revision", "versions"]


class AnswerFilter(Asked):
    exam = Id(source="question__exam", required=False)
    question = Id(required=False)
    student = Id(required=False)


class Base(Asked):
    id = Id()
    revision = Revision(help_text="As you last read it.")


class Save(Asked):
    answers = Base(many=True, allow_empty=False, help_text="One, or several that are identical.")
    question_revision = Revision(help_text="As you last read it.")
    tags = Tag(many=True, help_text="They replace the answer's tags, so send them all.")
    points = Number(allow_null=True, default=None, help_text="Null leaves the mark as it is.")
    by_share = s.BooleanField(default=False, help_text="Give points by the share of skills shown.")
    blank = s.BooleanField(default=False, help_text="The student wrote nothing.")
    comment = Text(default="")
    kind = s.ChoiceField(
        [Kind.FIRST.value, Kind.SECOND.value, Kind.SETTLED.value],
        default=Kind.FIRST.value,
        help_text="A second opinion changes nothing. Only an instructor settles a difference.",
    )
    token = s.UUIDField(required=False, help_text="Yours to choose. A repeated save counts once.")


class Saved(s.Serializer):
    answers = Base(many=True, help_text="With the revisions on which to base another save.")


@routes.get(COURSE + "answers/", query=AnswerFilter, lists=Answer)
def list_answers(call: Call) -> Any:
    """List the answers. A grader is dealt them instead, without names."""
    # Given the questions' ids, the database walks its index. With a join it sorts every answer.
    questions = list(api.questions_for(call.member).values_list("pk", flat=True))
    answers = responses.Answer.objects.filter(question__in=questions).filter(**call.query)
    return _with_versions(call, call.page(answers.order_by("question_id", "student_id")))


@routes.get(ANSWER, gives=Answer)
def read_answer(call: Call, answer: responses.Answer) -> Any:
    """Read an answer."""
    return _with_versions(call, [answer])[0]


@routes.get(ANSWER + "history/", roles=GRADING, lists=Version)
def list_versions(call: Call, answer: responses.Answer) -> Any:
    """List an answer's versions, oldest first. A grader must have graded it."""
    return call.page(api.history_of(answer, call.member))


@routes.get(ANSWER + "pages/<id:page>", roles=GRADING, file=True)
def read_answer_page(call: Call, answer: responses.Answer, page: int) -> Any:
    """Download a scanned page of an answer as a JPEG, with the name covered for a grader."""
    if not (jpeg := api.scanned_page(call.member, answer, page)):
        raise Http404
    return HttpResponse(jpeg, content_type="image/jpeg")


@routes.post(QUESTION + "saves/", roles=GRADING, body=Save, gives=Saved, conflicts=True)
def save(call: Call, question: Question) -> Any:
    """Tag and mark answers.

    If someone else saved first, theirs stands and the reply is 409; yours is kept in the history.
    To replace theirs, save again with the `revisions` of that reply and a new `token`. The other
    answers of a group are saved all the same.
    """
    given = call.body
    bases = {each["id"]: each["revision"] for each in given.pop("answers")}
    tags = {
        (tag["concept_id"], tag["level"]): api.Verdict(tag["shown"], tag["comment"])
        for tag in given.pop("tags")
    }
    kind = Kind(given.pop("kind"))
    api.save(call.member, api.Save(question.pk, revisions=bases, tags=tags, kind=kind, **given))
    # Read again, a revision could be that of someone else's later save, and so hide a clash.
    rise = kind != Kind.SECOND
    return {"answers": [{"id": pk, "revision": base + rise} for pk, base in bases.items()]}


def _with_versions(call: Call, answers: list[Any]) -> list[Any]:
    current = responses.Judgement.objects.filter(answer__in=answers, current=True)
    versions = defaultdict(list)
    for version in api.versions_of(current, call.course.pk):
        versions[version.answer].append(version)
    for answer in answers:
        answer.versions = versions[answer.pk]
    return answers
