from typing import Any, NoReturn

from django.db import models
from django.utils import timezone

from .actions import describe


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("The audit log is append-only.")


class AppendOnly(models.QuerySet["Entry"]):
    update = delete = _refuse


class Entry(models.Model):
    """One change or export. It holds nothing that was typed or uploaded, so no student's name.

    The course and the user are numbers, not foreign keys: an entry outlives both, and writing one
    locks neither.
    """

    class Kind(models.TextChoices):
        CHANGE = "change", "Changes"
        GRADING = "grading", "Grading"
        EXPORT = "export", "Exports"

    at = models.DateTimeField(default=timezone.now)
    course_id = models.BigIntegerField(null=True)
    user_id = models.BigIntegerField(null=True, db_index=True)
    email = models.CharField(max_length=254, blank=True)  # Blank for a visitor with a link.
    kind = models.CharField(max_length=10, choices=Kind)
    action = models.CharField(max_length=100)  # The name of a route, or of an API operation.
    address = models.CharField(max_length=200, blank=True)  # With ids, and no other variable part.
    by_api = models.BooleanField(default=False)

    objects = AppendOnly.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["course_id", "id"], name="entries_of_course")]
        verbose_name_plural = "entries"

    def save(self, *args: Any, **options: Any) -> None:
        if not self._state.adding:
            _refuse()
        super().save(*args, **options)

    delete = _refuse

    @property
    def what(self) -> str:
        return describe(self.action, exported=self.kind == self.Kind.EXPORT)
