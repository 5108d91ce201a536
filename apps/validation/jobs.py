"""Studies run beside research, so that none ever holds up a refresh of the zones."""

from ..jobs.api import Queue, register
from .studies import JOB, compute, store

register(JOB, compute, queue=Queue.RESEARCH, store=store)
