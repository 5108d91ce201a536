"""The kinds of research job."""

from django.db.models.signals import post_delete

from ..jobs.api import Queue, register
from .logs import work
from .models import Analysis

register(work.SEARCH, work.search, queue=Queue.RESEARCH, store=work.store)
register(work.CANDIDATE, work.candidate, queue=Queue.RESEARCH, warm_up=work.warm_up)
register(work.CONCLUSION, work.conclusion, queue=Queue.RESEARCH, store=work.store)
register(work.TRACE, work.trace, queue=Queue.RESEARCH, store=work.store)
post_delete.connect(work.delete_jobs, Analysis)
