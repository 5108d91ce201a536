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

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="questions")
    name = models.CharField(max_length=255)
    position = models.PositiveIntegerField(default=0)
    text = models.TextField(blank=True)  # Cleaned HTML.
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
