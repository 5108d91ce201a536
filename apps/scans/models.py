from django.db import models

from knowzones.errors import InputError

from ..courses.api import Student, User
from ..exams.api import Exam, Question


class Scan(models.Model):
    """One uploaded PDF or zip of an exam's papers."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RENDERED = "rendered"
        APPLIED = "applied"

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="scans")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=255)
    pages_each = models.PositiveSmallIntegerField(null=True)  # Null for a zip.
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    notices = models.JSONField(default=list)
    # The share of each first page, from the top, that graders are not shown.
    name_share = models.FloatField(default=0.1)
    created_answers = models.JSONField(default=list)  # Their ids, for undoing.
    uploaded_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def check_open(self) -> None:
        if self.state == self.State.APPLIED:
            raise InputError("These papers are in grading. Undo that to make changes.")
        if self.state == self.State.WAITING:
            raise InputError("The pages of this scan are not ready.")


class Piece(models.Model):
    """Part of the uploaded file, kept until it is rendered. One value would be too large."""

    scan = models.ForeignKey(Scan, models.CASCADE, related_name="pieces")
    data = models.BinaryField()

    class Meta:
        ordering = ["id"]


class Paper(models.Model):
    scan = models.ForeignKey(Scan, models.CASCADE, related_name="papers")
    number = models.PositiveIntegerField()
    label = models.CharField(max_length=255)  # Its file's name, or its pages in the PDF.
    student = models.ForeignKey(Student, models.CASCADE, null=True, related_name="papers")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["scan", "number"], name="one_paper_number"),
            models.UniqueConstraint(fields=["scan", "student"], name="one_paper_each"),
        ]


class Page(models.Model):
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="pages")
    number = models.PositiveSmallIntegerField()
    jpeg = models.BinaryField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["paper", "number"], name="one_page_number")]


class Placement(models.Model):
    """That this page of each of a scan's papers holds this question."""

    scan = models.ForeignKey(Scan, models.CASCADE, related_name="placements")
    question = models.ForeignKey(Question, models.CASCADE, related_name="placements")
    page = models.PositiveSmallIntegerField()
