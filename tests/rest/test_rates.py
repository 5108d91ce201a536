import os
import subprocess
import sys

import pytest

from knowzones.apps.rest import admission


@pytest.fixture
def clock(settings, tmp_path, monkeypatch):
    """Sets the time, in seconds. Nothing has been counted yet."""
    settings.DATA_DIR = tmp_path
    settings.API_CALLS_A_MINUTE = {"requests": 4, "work": 1}
    return lambda now: monkeypatch.setattr(admission, "time", lambda: now)


def test_limits_are_by_user_and_minute(clock, tmp_path, course, caller, instructor, grader):
    clock(615)
    teacher = caller(instructor)
    teacher.send("POST", f"courses/{course.pk}/assess/", status=202)
    teacher.send("POST", f"courses/{course.pk}/assess/", status=429)
    teacher.send("HEAD", f"courses/{course.pk}/design/", status=429)
    teacher.read("me/")
    assert caller(instructor).send("GET", "me/", status=429)["Retry-After"] == "45"
    caller(grader).read("me/")
    for later in (660, 780):
        clock(later)
        teacher.read("me/")
    assert len(list((tmp_path / "api-calls").iterdir())) == 1


@pytest.mark.system
def test_processes_that_count_together_miss_no_call(tmp_path):
    code = (
        "import django; django.setup();"
        "from knowzones.apps.rest.admission import count_call;"
        "print(flush=True); input(); print(*(count_call('work-1', 0) for _ in range(2000)))"
    )
    given = {"KNOWZONES_DATA_DIR": str(tmp_path)}
    given["DJANGO_SETTINGS_MODULE"] = "knowzones.config.settings"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    both = [
        subprocess.Popen([sys.executable, "-c", code], env=os.environ | given, **pipes)
        for _ in range(2)
    ]
    for process in both:
        process.stdout.readline()
    for process in both:
        process.stdin.write(b"\n")
    counts = [int(n) for process in both for n in process.communicate()[0].split()]
    assert sorted(counts) == list(range(1, 4001))
