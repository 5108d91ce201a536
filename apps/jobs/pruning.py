"""Deleting ended jobs that nothing needs. Every few tags leave one behind."""

from datetime import timedelta

from django.db.models import Exists, ManyToOneRel, Max, OuterRef
from django.db.models.functions import Now

from .models import Job, State

KEPT_FOR = timedelta(days=7)
AT_ONCE = 500  # So that the sweeper is never long away from recovery.


def prune() -> int:
    """Returns how many went. A job stays while a row points at it, or it is its key's newest."""
    old = Job.objects.filter(ended_at__lt=Now() - KEPT_FOR)
    newest = Job.objects.exclude(key="").values("kind", "key").annotate(last=Max("pk"))
    unneeded = old.filter(parent=None).exclude(pk__in=newest.values("last"))
    for relation in Job._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel) and relation.field.model is not Job:
            rows = relation.field.model._base_manager
            unneeded = unneeded.exclude(
                Exists(rows.filter(**{relation.field.name: OuterRef("pk")}))
            )
    # A search that was stopped shows its best so far from its children, so theirs stay.
    used_up = old.filter(parent__state=State.DONE)
    ids = [pk for jobs in (unneeded, used_up) for pk in jobs.values_list("pk", flat=True)[:AT_ONCE]]
    return Job.objects.filter(pk__in=ids).only("pk").delete()[0]
