import uuid
from typing import Any

from django.db import models

from ...courses.api import Course, User
from ...jobs.api import Job


class WithoutData(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().defer("data")


class Release(models.Model):
    """A course's answers under pseudonyms, as they stood when the instructor released them."""

    course = models.OneToOneField(Course, models.CASCADE, related_name="release")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    data = models.BinaryField()  # A plain practice log, in CSV.
    counts = models.JSONField()
    released_at = models.DateTimeField(auto_now=True)

    objects = WithoutData()


class DataSet(models.Model):
    """A practice log, kept as it was uploaded, and how its owner wants it read."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="data_sets")
    name = models.CharField(max_length=255)
    data = models.BinaryField()
    key = models.UUIDField(default=uuid.uuid4)  # Stands for `data` in each process's cache.
    options = models.JSONField(default=dict)  # `LogOptions`.
    preview = models.JSONField(default=dict)  # What reading it so gives: see `previews.py`.
    simulated = models.BooleanField(default=False)
    release = models.ForeignKey(Release, models.CASCADE, null=True, related_name="copies")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = WithoutData()

    class Meta:
        ordering = ["-id"]

    @property
    def ready(self) -> bool:
        return "counts" in self.preview


class AttributeTable(models.Model):
    data_set = models.ForeignKey(DataSet, models.CASCADE, related_name="attribute_tables")
    name = models.CharField(max_length=255)
    data = models.BinaryField()
    # One that is taken off stays for the analyses that were run with it.
    joined = models.BooleanField(default=True)

    objects = WithoutData()

    class Meta:
        ordering = ["id"]


class Analysis(models.Model):
    """One search or one fit, with all that it was computed from."""

    class Verb(models.TextChoices):
        SEARCH = "search", "Search"
        TRACE = "trace", "Single fit"

    data_set = models.ForeignKey(DataSet, models.CASCADE, related_name="analyses")
    verb = models.CharField(max_length=10, choices=Verb)
    settings = models.JSONField()  # `SearchSettings` or `TraceSettings`.
    inputs = models.JSONField()  # `Inputs`: the files, and how they were read at the time.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    stopped_early = models.BooleanField(default=False)
    headline = models.TextField(blank=True)
    result = models.JSONField(null=True)  # The engine's own record, which carries its version.
    notices = models.JSONField(default=list)  # On reading the logs.
    version = models.CharField(max_length=30)  # Of KnowZones.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "analyses"

    @property
    def title(self) -> str:
        strategy = self.settings.get("strategy")
        what = f"{strategy.capitalize()} search" if strategy else "Fit"
        return f"{what} of {self.settings['model']}"
