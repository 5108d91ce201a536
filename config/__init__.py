"""The Django project: settings, URLs, Celery and WSGI."""

import os

# Whichever process submits a job must send its message through this Celery app.
from .celery import app as celery_app

__all__ = ["celery_app"]

# The cores are shared out among processes, and BLAS threads in each would only contend for them.
# These are read when NumPy loads, which is after this.
for _library in ("OPENBLAS", "OMP", "MKL"):
    os.environ.setdefault(f"{_library}_NUM_THREADS", "1")
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
