from django.db import models

from knowzones.engine.zones.vocabulary import LEVEL_NAMES
from knowzones.formats.layouts.results.rubric import RUBRIC_KEYS

from ..courses.api import Course, Student, User
from ..exams.api import Question
from ..graphs.api import Concept


class ImportManager(models.Manager["Import"]):
    def get_queryset(self) -> models.QuerySet[Import]:
        return super().get_queryset().defer("data")


class Import(models.Model):
    """One uploaded file, from its preview to its undoing."""

    class State(models.TextChoices):
        WAITING = "waiting"
        APPLIED = "applied"
        UNDONE = "undone"

    course = models.ForeignKey(Course, models.CASCADE, related_name="imports")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="imports")
    batch = models.UUIDField()  # Shared by files that are previewed and applied together.
    name = models.CharField(max_length=255)
    # In the database, so that workers on other hosts and backups need no shared disk.
    data = models.BinaryField()
    options = models.JSONField(default=dict)  # How to read it: `ReadOptions`.
    choices = models.JSONField(default=dict)  # The user's replies about where it goes.
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    kind = models.CharField(max_length=20, blank=True)
    summary = models.TextField(blank=True)
    # What each part needs in order to undo itself, and the version of that record.
    changes = models.JSONField(default=dict)
    changes_version = models.PositiveSmallIntegerField(default=1)
    uploaded_at = models.DateTimeField(auto_now_add=True)
    applied_at = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)

    objects = ImportManager()

    class Meta:
        ordering = ["id"]

    @property
    def rubric_replies(self) -> dict[str, str]:
        replies = self.options.get("answers", {})
        return {key: reply for key, reply in replies.items() if key.startswith(RUBRIC_KEYS)}

    def forget_file(self) -> None:
        """Drop the file and the replies, which can name students. A rubric's are used again."""
        self.data, self.options = b"", {"answers": self.rubric_replies}
        self.save(update_fields=["data", "options"])


class Answer(models.Model):
    """What one student wrote for one question, and its mark as it now stands."""

    # The unique constraint's index serves lookups by question.
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers", db_index=False)
    student = models.ForeignKey(Student, models.CASCADE, related_name="answers")
    text = models.TextField(blank=True, db_default="")
    points = models.FloatField(null=True)  # Null is not marked, never zero.
    # Raised by every new mark or judgement; a save names the one that it was based on.
    revision = models.PositiveIntegerField(db_default=0)
    # The import that gave the mark, or the answer that the key marked; null if a person did. An
    # import goes only with its course, so the database is spared a check on each of these rows.
    source = models.ForeignKey(
        Import, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["question", "student"], name="one_answer")]


class ReplacedMark(models.Model):
    """An answer's points, text and source just before a change. Append-only."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="replaced_marks")
    points = models.FloatField(null=True)
    text = models.TextField(blank=True)
    # Unchecked, for the same reason as an answer's source.
    source = models.ForeignKey(
        Import, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    replaced_by = models.ForeignKey(
        Import, models.DO_NOTHING, null=True, related_name="replaced", db_constraint=False
    )
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    replaced_at = models.DateTimeField()


class Judgement(models.Model):
    """One grader's tags on one answer. Append-only: an edit is a new judgement."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="judgements")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="judgements")
    grader_name = models.CharField(max_length=255, blank=True, db_default="")  # As a file gave it.
    source = models.ForeignKey(Import, models.CASCADE, null=True, related_name="judgements")
    base_revision = models.PositiveIntegerField()
    comment = models.TextField(blank=True, db_default="")
    created_at = models.DateTimeField()
    # Whether it counts as evidence, and the only field that ever changes. An answer that was
    # graded twice has two current judgements until the instructor settles it.
    current = models.BooleanField(db_default=True)

    class Meta:
        ordering = ["id"]


class Tag(models.Model):
    """Whether an answer shows a skill. It names the skill itself, so it outlives the map."""

    judgement = models.ForeignKey(Judgement, models.CASCADE, related_name="tags")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="tags")
    level = models.PositiveSmallIntegerField(choices=LEVEL_NAMES)
    shown = models.BooleanField()
    comment = models.TextField(blank=True, db_default="")
