from django.db import models

from knowzones.engine.zones.vocabulary import LEVEL_NAMES, UNDERSTAND

from ..courses.api import Course, User


class Concept(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="concepts")
    name = models.CharField(max_length=255)
    key = models.TextField()  # name_key(name)
    description = models.TextField(blank=True)
    # Tags are never rewritten, so a merged concept stays behind and points at its successor.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="merged")
    # For the same reason a deleted one stays too, under a key that no name has.
    deleted = models.BooleanField(default=False, db_default=False)
    # Listed in its own right. One that was only named in passing goes with its last use.
    listed = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "key"], name="one_name_each")]


class Link(models.Model):
    """The cognitive dimension, and the only one that feeds inference."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="links")
    prerequisite = models.ForeignKey(Concept, models.CASCADE, related_name="links_out")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="links_in")
    level = models.PositiveSmallIntegerField(choices=LEVEL_NAMES, default=UNDERSTAND)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["prerequisite", "concept", "level"], name="one_link")
        ]


class Heading(models.Model):
    """A book, chapter or section of the syllabus."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="headings")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    title = models.CharField(max_length=255)
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]


class Occurrence(models.Model):
    """The syllabus dimension: where a concept is taught."""

    heading = models.ForeignKey(Heading, models.CASCADE, related_name="occurrences")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="occurrences")
    locator = models.CharField(max_length=100, blank=True)
    position = models.PositiveIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["heading", "concept"], name="occurs_once")]


class Relation(models.Model):
    """The ontology dimension: `concept` is a class, a part or an instance of `whole`."""

    class Kind(models.TextChoices):
        CLASS_OF = "class", "is a class of"
        PART_OF = "part", "is part of"
        INSTANCE_OF = "instance", "is an instance of"

    course = models.ForeignKey(Course, models.CASCADE, related_name="relations")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="relations_out")
    kind = models.CharField(max_length=10, choices=Kind)
    whole = models.ForeignKey(Concept, models.CASCADE, related_name="relations_in")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["concept", "kind", "whole"], name="one_relation")
        ]


class Edit(models.Model):
    """One change made in the editor that can still be undone, or redone."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="graph_edits")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    summary = models.TextField()
    change = models.JSONField()  # See changes.py. Once it is undone, this is what the undo did.
    change_version = models.PositiveSmallIntegerField(default=1)
    # Once it is undone, a digest of the rows as that left them.
    undone_to = models.CharField(max_length=64, default="", db_default="")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
