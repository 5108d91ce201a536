from django.db import models

from ..courses.api import Course, Student


class Stored(models.Model):
    """Findings, and the run that they came from.

    The run is named rather than pointed at: a few tags supersede it, and the findings outlive it.
    """

    run_id = models.UUIDField()
    revision = models.PositiveBigIntegerField()
    version = models.CharField(max_length=50)
    created_at = models.DateTimeField()
    findings = models.JSONField()  # See findings.py.

    class Meta:
        abstract = True


class ClassStudy(Stored):
    """It holds totals alone, and nothing about any one student."""

    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="+")


class StudentStudy(Stored):
    student = models.OneToOneField(Student, models.CASCADE, primary_key=True, related_name="+")
