"""Which answers wait for a person. Dealing and the progress figures both ask here."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from ..exams.api import Question, QuestionSkill
from ..responses.api import Answer, Judgement, Tag
from .models import Grade
from .plans import plan_of


def graded(question: Question) -> QuerySet[Answer]:
    return question.answers.filter(Exists(_since_regrade(question).filter(current=True)))


def due(question: Question) -> QuerySet[Answer]:
    """Unmarked answers, partial marks with no tags, and those that must be looked at again."""
    if question.voided:
        return question.answers.none()
    # Of a single skill, a mark with no answer to read already says all that a tag could.
    tested = QuestionSkill.objects.filter(question=question.pk)
    scanned = Question.objects.filter(pk=question.pk, placements__isnull=False)
    worth_reading = ~Q(text="") | Q(Exists(tested[1:])) | Q(Exists(scanned))
    untagged = Q(worth_reading, points__gt=0, points__lt=question.maximum or 0)
    if plan_of(question).tag_every_mark:
        untagged = Q(points__isnull=False)
    current = Judgement.objects.filter(answer=OuterRef("pk"), current=True)
    wanted = Q(points=None) | Q(Exists(current)) | Q(untagged, Exists(tested))
    # A file may leave a skill unjudged on purpose; a grader does so only if it was added later.
    judged = Tag.objects.filter(
        Q(concept=OuterRef("concept")) | Q(concept__merged_into=OuterRef("concept")),
        judgement=OuterRef(OuterRef("pk")),
        level=OuterRef("level"),
    )
    unjudged = tested.filter(~Exists(judged))
    done = _since_regrade(question).filter(
        Q(grade=None) | Q(grade__blank=True) | ~Exists(unjudged), current=True
    )
    return question.answers.filter(wanted, ~Exists(done))


def due_second(question: Question, grader_id: int | None = None) -> QuerySet[Answer]:
    """The sample's answers that have one opinion, leaving out any that this grader has seen."""
    percent = plan_of(question).sample_percent
    if question.voided or not percent:
        return question.answers.none()
    # 61 is near 100 over the golden ratio, so any run of students is sampled evenly.
    draw = (F("student_id") * 61 + question.pk * 17) % 100
    seconds = _since_regrade(question).filter(grade__kind=Grade.Kind.SECOND)
    sample = graded(question).alias(draw=draw).filter(~Exists(seconds), draw__lt=percent)
    if grader_id is None:
        return sample
    own = Judgement.objects.filter(answer=OuterRef("pk"), author=grader_id, source=None)
    return sample.filter(~Exists(own.exclude(grade__kind=Grade.Kind.SECOND)))


def _since_regrade(question: Question) -> QuerySet[Judgement]:
    judgements = Judgement.objects.filter(answer=OuterRef("pk"))
    regraded_at = plan_of(question).regraded_at
    return judgements.filter(created_at__gt=regraded_at) if regraded_at else judgements
