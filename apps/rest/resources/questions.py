from typing import Any, cast

from rest_framework import serializers as s

from knowzones.engine.zones import vocabulary

from ...courses.api import changing
from ...exams import api
from ...grading.api import questions_for
from ..operations import GRADING, Call, Routes
from ..shapes import Asked, Id, Level, Number, OneFile, Row, Text, Texts
from .courses import COURSE
from .exams import EXAM

routes = Routes(
    "Questions",
    "What each question asks, and the map of the skills that it tests. A grader sees only the "
    "questions that they may grade.",
    {
        "exam": lambda call: call.course.exams.all(),
        "question": lambda call: _questions(call),
    },
)
QUESTION = COURSE + "questions/<id:question_id>/"


class TestedSkill(Row):
    concept_id = s.IntegerField(help_text="As a tag names it.")
    concept = s.CharField(source="concept.name")

    class Meta:
        model = api.QuestionSkill
        fields = ["concept_id", "concept", "level"]


class Option(s.Serializer):
    label = s.CharField()
    html = Text()


class Question(Row):
    text = Text(help_text="Cleaned HTML. A picture's address is `image:DIGEST`.")
    kind = s.ChoiceField(["", *api.Question.Kind.values])
    format = s.ChoiceField(["", *api.Question.Format.values])
    purpose = s.ChoiceField(["", *api.Question.Purpose.values])
    options = Option(many=True)
    key = Texts(help_text="The labels of the right options, or the accepted answers.")
    skills = TestedSkill(many=True)

    class Meta:
        model = api.Question
        fields = [
            *("id", "exam", "name", "position", "title", "kind", "text", "options", "key"),
            *("maximum", "pass_share", "format", "purpose", "voided", "revision", "skills"),
        ]


class Suggestion(s.Serializer):
    question = s.IntegerField()
    concepts = Texts()
    level = Level(allow_null=True)
    verb = Text(help_text="The word that the level was guessed from.")


class Picture(s.Serializer):
    address = s.CharField(help_text="Put it into a question's text as `![](ADDRESS)`.")


class OfExam(Asked):
    exam = Id(required=False)


class TypedOption(Asked):
    text = s.CharField(help_text="Markdown.")
    right = s.BooleanField(default=False)


class TypedQuestion(Asked):
    name = s.CharField(help_text="As in the marks file.")
    kind = s.ChoiceField(api.Question.Kind.values, default=api.Question.Kind.ESSAY.value)
    text = Text(max_length=api.LONGEST_TEXT, default="", help_text="Markdown, with `$x^2$`.")
    options = TypedOption(many=True, default=list)
    key = Texts(default=list, help_text="The accepted answers, such as `1822 +- 5`.")
    maximum = Number(allow_null=True, required=False, help_text="Left out, it stays as it is.")


class WrittenQuestion(s.Serializer):
    question = Question()
    left_out = Texts(help_text="What could not be kept of the text.")


class QuestionChanges(Asked):
    name = s.CharField(required=False)
    position = Id(required=False, help_text="Counted from 1.")
    maximum = Number(allow_null=True, required=False)
    pass_share = Number(required=False, help_text="Of the maximum: above 0, and at most 1.")
    format = s.ChoiceField(["", *api.Question.Format.values], required=False)
    purpose = s.ChoiceField(["", *api.Question.Purpose.values], required=False)
    voided = s.BooleanField(required=False, help_text="It keeps its marks, which do not count.")


class NamedSkill(Asked):
    concept = s.CharField(help_text="A name. One that is new makes a concept.")
    level = Level(default=vocabulary.UNDERSTAND)

    def validate(self, given: dict[str, Any]) -> vocabulary.Skill:
        return vocabulary.Skill(**given)


class AllSkills(Asked):
    skills = NamedSkill(many=True)


class SkillChanges(Asked):
    add = NamedSkill(many=True, default=list)
    remove = NamedSkill(many=True, default=list)


@routes.get(COURSE + "questions/", roles=GRADING, query=OfExam, lists=Question)
def list_questions(call: Call) -> Any:
    """List the questions, by exam and position."""
    return call.page(_questions(call).filter(**call.query))


@routes.post(EXAM + "questions/", body=TypedQuestion, gives=WrittenQuestion, status=201)
def add_question(call: Call, exam: api.Exam) -> Any:
    """Add a question at the end of an exam."""
    return _written(call, exam, None)


@routes.get(EXAM + "suggestions/", lists=Suggestion)
def list_suggestions(call: Call, exam: api.Exam) -> Any:
    """List what each question seems to test, by its wording. Nothing is stored."""
    offers = api.suggest_skills(call.course, list(exam.questions.all()))
    return call.page([{"question": pk, **offer._asdict()} for pk, offer in offers.items()])


@routes.get(QUESTION, roles=GRADING, gives=Question)
def read_question(call: Call, question: api.Question) -> Any:
    """Read a question."""
    return question


@routes.patch(QUESTION, body=QuestionChanges, gives=Question)
def change_question(call: Call, question: api.Question) -> Any:
    """Rename, move or void a question, or change how it is marked."""
    with changing(call.course):
        if position := call.body.pop("position", None):
            api.move_question(question, position)
        api.update_questions(call.course, {question: cast(api.QuestionChanges, call.body)})
    return question


@routes.delete(QUESTION)
def delete_question(call: Call, question: api.Question) -> None:
    """Delete a question for good, with its marks and tags."""
    api.delete_question(question)


@routes.put(QUESTION + "contents/", body=TypedQuestion, gives=WrittenQuestion)
def write_question(call: Call, question: api.Question) -> Any:
    """Replace what a question asks."""
    return _written(call, question.exam, question)


@routes.put(QUESTION + "skills/", body=AllSkills, gives=Question)
def set_skills(call: Call, question: api.Question) -> Any:
    """Make these the only skills that a question tests."""
    api.set_skills(call.course, {question: call.body["skills"]})
    return _questions(call).get(pk=question.pk)


@routes.patch(QUESTION + "skills/", body=SkillChanges, gives=Question)
def change_skills(call: Call, question: api.Question) -> Any:
    """Add or remove skills, keeping those that a colleague has added meanwhile."""
    api.edit_skills(question, **call.body)
    return _questions(call).get(pk=question.pk)


@routes.post(COURSE + "images/", form=OneFile, gives=Picture, status=201, work=True)
def upload_image(call: Call) -> Any:
    """Upload a picture for a question."""
    return {"address": api.add_picture(call.course, call.body["file"].data)}


@routes.get(COURSE + "images/<slug:digest>", roles=GRADING, file=True)
def read_image(call: Call, digest: str) -> Any:
    """Download a picture of a question."""
    return api.serve_image(call.course, digest)


def _questions(call: Call) -> Any:
    questions = questions_for(call.member).prefetch_related("skills__concept")
    return questions.order_by("exam__date", "exam_id", "position", "pk")


def _written(call: Call, exam: api.Exam, question: api.Question | None) -> dict[str, Any]:
    options = [(option["text"], option["right"]) for option in call.body.pop("options")]
    call.body.setdefault("maximum", question and question.maximum)
    typed = api.Typed(options=options, **call.body)
    left_out = api.write_question(exam, typed, question)
    written = api.find_questions(exam, [typed.name])[typed.name]
    return {"question": _questions(call).get(pk=written.pk), "left_out": left_out}
