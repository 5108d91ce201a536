import uuid

from django.db import models

from ..courses.api import Course


class Method(models.Model):
    """A course's choice of `engine.zones.assessment.Settings`. With no row it has the defaults."""

    course = models.OneToOneField(Course, models.CASCADE, primary_key=True, related_name="+")
    settings = models.JSONField()


class Run(models.Model):
    """One inference over a whole course. A row is never updated, so its id can key a cache."""

    # A counter would come round again after a restore, and a cache would then answer wrongly.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    course = models.ForeignKey(Course, models.CASCADE, related_name="runs")
    revision = models.PositiveBigIntegerField()
    settings = models.JSONField()
    version = models.CharField(max_length=50)
    created_at = models.DateTimeField()
    archive = models.BinaryField()  # See archive.py.

    class Meta:
        # By what a run saw before when it ended: one that finishes late does not come first.
        ordering = ["-revision", "-created_at"]
