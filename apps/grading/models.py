from django.db import models

from ..courses.api import Membership, User
from ..exams.api import Question
from ..responses.api import Answer, Judgement


class Plan(models.Model):
    """How one question is graded. A question with no row has these defaults."""

    question = models.OneToOneField(Question, models.CASCADE, primary_key=True, related_name="plan")
    # Kept apart from `graders`, so that a question is not opened to all when its last one leaves.
    restricted = models.BooleanField(default=False)
    graders = models.ManyToManyField(Membership, related_name="+")
    show_names = models.BooleanField(default=False)
    points_by_hand = models.BooleanField(default=False)
    tag_every_mark = models.BooleanField(default=False)  # Full and zero marks too.
    sample_percent = models.PositiveSmallIntegerField(default=0)  # Graded twice.
    regraded_at = models.DateTimeField(null=True)


class Claim(models.Model):
    """An answer that is in one grader's hands, and so is dealt to no other until it expires."""

    # Undoing an import deletes its answers in bulk, and a leftover claim does no harm.
    answer = models.ForeignKey(
        Answer, models.CASCADE, related_name="claims", db_constraint=False, db_index=False
    )
    second = models.BooleanField()
    grader = models.ForeignKey(User, models.CASCADE, related_name="+")
    sitting = models.UUIDField(db_index=True)  # The open page that holds it.
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["answer", "second"], name="one_claim")]


class Grade(models.Model):
    """The part of a save that is not evidence, for one answer. Append-only."""

    class Kind(models.TextChoices):
        FIRST = "first", "Graded"
        SECOND = "second", "Second opinion"
        CLASHED = "clashed", "Saved over a newer version, and not applied"
        SETTLED = "settled", "Settled"

    judgement = models.OneToOneField(
        Judgement, models.CASCADE, primary_key=True, related_name="grade"
    )
    token = models.UUIDField(db_index=True)  # Shared by the identical answers of one save.
    kind = models.CharField(max_length=10, choices=Kind)
    blank = models.BooleanField()
    points = models.FloatField(null=True)  # Null left the mark as it was.
    by_share = models.BooleanField()
    # For a second opinion, the judgement that was hidden from its grader.
    against = models.ForeignKey(Judgement, models.SET_NULL, null=True, related_name="+")
