"""The kinds of research job."""

from django.db.models.signals import post_delete

from ..jobs.api import Queue, register
from .actr import counting, runs
from .actr import work as actr
from .logs import work
from .models import Analysis, Run, Study

register(work.SEARCH, work.search, queue=Queue.RESEARCH, store=work.store)
register(work.CANDIDATE, work.candidate, queue=Queue.RESEARCH, warm_up=work.warm_up)
register(work.CONCLUSION, work.conclusion, queue=Queue.RESEARCH, store=work.store)
register(work.TRACE, work.trace, queue=Queue.RESEARCH, store=work.store)
post_delete.connect(work.delete_jobs, Analysis)

register(actr.TRACE, actr.trace, queue=Queue.QUICK, store=actr.store, warm_up=actr.warm_up)
register(actr.SIMULATE, actr.simulate, queue=Queue.QUICK, store=actr.store)
register(counting.COUNT, counting.count, queue=Queue.QUICK)
register(actr.SIMULATE_MANY, actr.simulate, queue=Queue.RESEARCH, store=actr.store)
register(actr.COMPARE, actr.compare, queue=Queue.RESEARCH, store=actr.store)
register(actr.TASK, actr.task, queue=Queue.RESEARCH, warm_up=actr.warm_up)
post_delete.connect(runs.delete_job, Run)
post_delete.connect(runs.delete_job, Study)
