"""A search on one research worker and on two: `python -m benchmarks.workers [LOG --by COLUMN ...]`.

The services are those of docker-compose.yml, as processes. The time runs from queueing a search to
its stored result, and is the median of five. Meanwhile the demo class changes every two seconds,
and each refresh of its zones in the last search is timed. Without LOG, the log is simulated.
"""

import argparse
import io
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from statistics import median

import pandas as pd

import knowzones
from benchmarks.measuring import timed
from knowzones.engine.tracing.simulation import simulate_log
from tests.system.server import eventually
from tests.system.stack import composed

REPEATS = 5
START = """
import time
from pathlib import Path
from knowzones.apps.comparisons import api
from knowzones.apps.courses.api import changing
from knowzones.apps.demo.api import ensure_demo
from knowzones.engine.tracing.settings import SearchSettings
from knowzones.formats import Source
user = User.objects.first() or User.objects.create_user("ada@example.edu", "Ada")
log = api.add_data_set(user, Source("log", Path({path!r}).read_bytes()))
course = ensure_demo()
job = api.start_analysis(log, SearchSettings(**{settings!r})).job
while Job.objects.filter(pk=job.pk, ended_at=None).exists():
    with changing(course):
        pass
    time.sleep(2)
"""
ENDED = "SELECT state, created_at, ended_at FROM jobs_job WHERE kind = 'search' ORDER BY id DESC"
SLOWEST_REFRESH = """
SELECT extract(epoch FROM max(ended_at - created_at)) AS seconds FROM jobs_job
WHERE kind = 'zones' AND id > (SELECT max(id) FROM jobs_job WHERE kind = 'search')
"""


def seconds_for(server, path, **settings):
    code = START.format(path=str(path), settings=settings)
    started = server.knowzones("manage", "shell", "--command", code)
    assert started.returncode == 0, started.stderr
    job = eventually(lambda: (row := server.rows(ENDED)[0])["ended_at"] and row, 900, every=0.5)
    assert job["state"] == "done", server.output
    return (pd.Timestamp(job["ended_at"]) - pd.Timestamp(job["created_at"])).total_seconds()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", nargs="?", type=Path)
    parser.add_argument("--by", action="append")
    parser.add_argument("--model", default="bkt")
    given = parser.parse_args()
    asked = {"model": given.model, "by": given.by or ["skill", "item", "student"]}
    with tempfile.TemporaryDirectory() as scratch:
        path = given.log.absolute() if given.log else Path(scratch, "simulated.csv")
        if not given.log:
            columns = simulate_log(splits={"learn": "skill", "guess": "item"}, students=400)
            pd.DataFrame(columns).to_csv(path, index=False)
        knowzones.search(path, **asked, strategy="uniform")  # Compiles the kernels.
        alone = timed(lambda: knowzones.search(path, **asked, threads=1))
        times, refresh = {}, {}
        for workers in (1, 2):
            (folder := Path(scratch, str(workers))).mkdir()
            with (
                redirect_stdout(io.StringIO()),
                composed(folder, RESEARCH_WORKERS=str(workers)) as server,
            ):
                server.start_app()
                seconds_for(server, path, **asked, strategy="uniform")
                eventually(lambda: not server.rows("SELECT 1 FROM jobs_job WHERE ended_at IS NULL"))
                runs = [seconds_for(server, path, **asked) for _ in range(REPEATS)]
                times[workers] = median(runs)
                refresh[workers] = server.rows(SLOWEST_REFRESH)[0]["seconds"]
    print(f"Greedy {given.model} search of {path.name}: {len(alone.result.table):,} candidates")
    print(f"{'library, one thread':22}{alone.seconds:7.1f} s")
    print(f"{'one worker':22}{times[1]:7.1f} s")
    print(f"{'two workers':22}{times[2]:7.1f} s   {times[1] / times[2]:.2f} times as fast as one")
    print(f"Slowest refresh of zones: {refresh[1]:.1f} s beside one, {refresh[2]:.1f} s beside two")


if __name__ == "__main__":
    main()
