import os
import time
from pathlib import Path

from knowzones.apps.jobs import api as jobs

warmed = []


def hold(job, progress):
    """Report this process's id until the file `gate` exists."""
    while not Path(job.params["gate"]).exists():
        progress(0.5, str(os.getpid()))
        time.sleep(0.02)
    return job.params.get("value")


def add_up(job, progress):
    if job.checkpoint is None:
        return jobs.FanOut("hold", job.params["parts"], checkpoint="handed out")
    return sum(jobs.results_of_children(job))


jobs.register("hold", hold, queue=jobs.Queue.RESEARCH, warm_up=lambda: warmed.append("hold"))
jobs.register("add up", add_up, queue=jobs.Queue.RESEARCH)
jobs.register("warmed", lambda job, progress: warmed, queue=jobs.Queue.RESEARCH)
jobs.register("quick", lambda job, progress: warmed, queue=jobs.Queue.ZONES)


def swell(job, progress):
    """Take memory, and never ask whether to stop."""
    taken = b"x" * job.params["megabytes"] * 2**20
    time.sleep(120)
    return len(taken)


jobs.register("swell", swell, queue=jobs.Queue.RESEARCH)
