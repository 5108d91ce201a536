from django.db import models
from django.db.models import Avg, Q
from django.db.models.functions import Now

from ..courses.api import Course, User


class Queue(models.TextChoices):
    """Each has workers of its own, so a long search never holds up a grader."""

    ZONES = "zones"
    RESEARCH = "research"
    QUICK = "quick"  # Research of a moment, which someone is waiting to see.


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"  # For the children that it handed out.
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


LIVE = (State.QUEUED, State.RUNNING, State.WAITING)


class Job(models.Model):
    """The truth about one piece of background work. A message carries only this row's id."""

    kind = models.CharField(max_length=50)
    queue = models.CharField(max_length=20, choices=Queue)
    params = models.JSONField(default=dict)
    key = models.CharField(max_length=200, blank=True)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="jobs")
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="jobs")

    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    # Counts claims. A worker may write to the row only while this is the number it claimed.
    attempt = models.PositiveIntegerField(default=0)
    workers_lost = models.PositiveSmallIntegerField(default=0)
    # Workers' time so far, with that of its children. Counted only for a job with an owner.
    seconds = models.FloatField(default=0, db_default=0)
    cancel_requested = models.BooleanField(default=False)
    share = models.FloatField(default=0)
    step = models.TextField(blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    # The attempt of the parent that handed this job out, which tells its rounds apart.
    handed_out_by = models.PositiveIntegerField(default=0)
    last_fan_out = models.PositiveIntegerField(default=0)
    checkpoint = models.JSONField(null=True)
    share_on_resuming = models.FloatField(default=0)

    created_at = models.DateTimeField(auto_now_add=True)
    # When it was queued or last beat, by the database's clock: workers' clocks may disagree.
    seen_at = models.DateTimeField(db_default=Now())
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "id"], name="next_job")]
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "key"],
                condition=Q(state="queued") & ~Q(key=""),
                name="one_queued_job_per_key",
            )
        ]

    @property
    def live(self) -> bool:
        return self.state in LIVE

    @property
    def latest_children(self) -> models.QuerySet[Job]:
        """The children of the latest round, in the order in which they were handed out."""
        return self.children.filter(handed_out_by=self.last_fan_out).order_by("pk")

    @property
    def share_done(self) -> float:
        """From 0 to 1, counting the work of its children."""
        if self.state != State.WAITING:
            return self.share
        of_children = self.latest_children.aggregate(mean=Avg("share", default=1))["mean"]
        return self.share + (self.share_on_resuming - self.share) * of_children
