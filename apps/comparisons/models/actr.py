import tomllib
from typing import Any

from django.db import models

from knowzones.formats import Source

from ...courses.api import User
from ...jobs.api import Job
from .logs import WithoutData


class ModelFile(models.Model):
    """The text of an ACT-R model. It is kept even with errors, so that no edit is lost."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="model_files")
    name = models.CharField(max_length=120)  # Studies know it by this.
    text = models.TextField()
    version = models.PositiveSmallIntegerField(default=7)  # Of ACT-R.
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_model_per_name")]

    @property
    def source(self) -> Source:
        return Source(self.name, self.text.encode())


class Study(models.Model):
    """A study file, perhaps unfinished. It names its own tables and its owner's models."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="studies")
    text = models.TextField()  # TOML. Order matters in it, and PostgreSQL's JSON would not keep it.
    count_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-changed_at"]
        verbose_name_plural = "studies"

    @property
    def values(self) -> dict[str, Any]:
        return tomllib.loads(self.text)

    @property
    def title(self) -> str:
        return self.values.get("title") or "A comparison of models"

    @property
    def simulated(self) -> bool:
        return self.values.get("simulated", False)


class StudyTable(models.Model):
    """Data or predictions, as they were uploaded or typed."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="tables")
    name = models.CharField(max_length=120)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_table_per_name")]


class Run(models.Model):
    """A trace or simulation of a model, or a comparison in a study, with all of its inputs."""

    class Verb(models.TextChoices):
        TRACE = "trace"
        SIMULATE = "simulate", "Simulation"
        COMPARE = "compare", "Comparison"

    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    model = models.ForeignKey(ModelFile, models.CASCADE, null=True, related_name="runs")
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="runs")
    verb = models.CharField(max_length=10, choices=Verb)
    data = models.BinaryField()  # A zip of the files as they stood.
    settings = models.JSONField(default=dict)  # `Simulation`. A study's are in its file.
    simulated = models.BooleanField(default=False)  # The study's data is.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    headline = models.TextField(blank=True)
    result = models.TextField(blank=True)  # See `actr/results.py`.
    version = models.CharField(max_length=30)  # Of KnowZones.
    created_at = models.DateTimeField(auto_now_add=True)

    objects = WithoutData()

    class Meta:
        ordering = ["-id"]
