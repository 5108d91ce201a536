from ..jobs.api import Queue, register
from .rendering import JOB, finish, render

# Not on the zones' queue: a large scan takes minutes.
register(JOB, render, queue=Queue.RESEARCH, store=finish)
