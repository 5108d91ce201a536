"""The product's settings, pointed at a folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["KNOWZONES_DATA_DIR"] = tempfile.mkdtemp(prefix="knowzones-tests-")
os.environ["KNOWZONES_SECRET_KEY"] = "only-for-tests"
atexit.register(shutil.rmtree, os.environ["KNOWZONES_DATA_DIR"], ignore_errors=True)

from knowzones.config.settings import *  # noqa: F403
from knowzones.config.settings import DATA_DIR, DATABASES

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # On a file, threads contend for locks as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Counts outlive a test, and the next test's users have the same ids.
API_CALLS_A_MINUTE = {"requests": 10**6, "work": 10**6}

# `run_jobs` stands in for the workers. Tests that start a real server have real ones.
REDIS_URL = ""
