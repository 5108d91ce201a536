from django.db import models

from knowzones.engine.zones.evidence import PASS_SHARE
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, UNDERSTAND

from ..courses.api import Course
from ..graphs.api import Concept


class Exam(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="exams")
    name = models.CharField(max_length=255)
    # Newer evidence outweighs older, so every exam has a place in time.
    date = models.DateField()

    class Meta:
        ordering = ["date", "id"]


class Question(models.Model):
    class Format(models.TextChoices):
        CHOICE = "choice", "Multiple choice"
        UNCLEAR = "unclear", "Unclear wording"

    class Purpose(models.TextChoices):
        OPEN = "open"
        DIRECT = "direct"

    class Kind(models.TextChoices):
        CHOICE = "choice", "Choose one"
        SEVERAL = "several", "Choose all that apply"
        SHORT = "short", "Short answer"
        NUMBER = "number", "Number"
        MATCHING = "matching", "Matching"
        BLANKS = "blanks", "Fill in the blanks"
        ESSAY = "essay", "Written answer"
        OTHER = "other", "Other"

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="questions")
    name = models.CharField(max_length=255)
    position = models.PositiveIntegerField(default=0)
    text = models.TextField(blank=True)  # Cleaned HTML.
    title = models.CharField(max_length=255, blank=True, db_default="")
    kind = models.CharField(max_length=10, choices=Kind, blank=True, db_default="")
    # Each is {"label": "A", "html": cleaned HTML, "text": the same as plain text}.
    options = models.JSONField(default=list, blank=True)
    # Plain text. With options: the labels of the right ones. Short: the accepted answers.
    # Number: "1822" or "1822 ± 5". Any other kind: lines for a person to read.
    key = models.JSONField(default=list, blank=True)
    # Names of concepts, from the tags and categories of the file that it came from.
    suggestions = models.JSONField(default=list, blank=True)
    maximum = models.FloatField(null=True)  # Unknown until a file or the instructor gives it.
    pass_share = models.FloatField(default=PASS_SHARE)
    format = models.CharField(max_length=10, choices=Format, blank=True)
    purpose = models.CharField(max_length=10, choices=Purpose, blank=True)
    voided = models.BooleanField(default=False)
    # Raised when the skills change, so that whoever has the question open can be told.
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["exam", "name"], name="one_question_name")]


class QuestionSkill(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="skills")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="tested_by")
    level = models.PositiveSmallIntegerField(choices=LEVEL_NAMES, default=UNDERSTAND)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["question", "concept", "level"], name="tested_once")
        ]


class Image(models.Model):
    """A picture in a question, which names it by its digest and so needs no edit when copied."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="images")
    digest = models.CharField(max_length=64)
    media_type = models.CharField(max_length=30)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "digest"], name="one_image")]
