"""A search on one research worker and on two: `python -m benchmarks.workers [LOG --by COLUMN ...]`.

The server is `knowzones serve`: with polling workers on SQLite, or with Celery's where DATABASE_URL
and REDIS_URL are set. The time runs from queueing the search to its stored result, on workers that
have run a search before. Without LOG, the log is simulated.
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from tests.system.server import eventually, serving

import knowzones
from benchmarks.measuring import timed
from knowzones.engine.tracing.simulation import simulate_log

START = """
from pathlib import Path
from knowzones.apps.comparisons import api
from knowzones.engine.tracing.settings import SearchSettings
from knowzones.formats import Source
user = User.objects.first() or User.objects.create_user("ada@example.edu", "Ada")
log = api.add_data_set(user, Source("log", Path({path!r}).read_bytes()))
api.start_analysis(log, SearchSettings(by={by!r}, strategy={strategy!r}))
"""
ENDED = "SELECT state, created_at, ended_at FROM jobs_job WHERE kind = 'search' ORDER BY id DESC"


def seconds_for(server, path, by, strategy):
    code = START.format(path=str(path), by=by, strategy=strategy)
    started = server.knowzones("manage", "shell", "--command", code)
    assert started.returncode == 0, started.stderr
    job = eventually(lambda: (row := server.rows(ENDED)[0])["ended_at"] and row, 900, every=0.5)
    assert job["state"] == "done", server.output
    return (pd.Timestamp(job["ended_at"]) - pd.Timestamp(job["created_at"])).total_seconds()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", nargs="?", type=Path)
    parser.add_argument("--by", action="append")
    given = parser.parse_args()
    by = given.by or ["skill", "item", "student"]
    with tempfile.TemporaryDirectory() as scratch:
        path = given.log.absolute() if given.log else Path(scratch, "simulated.csv")
        if not given.log:
            columns = simulate_log(splits={"learn": "skill", "guess": "item"}, students=400)
            pd.DataFrame(columns).to_csv(path, index=False)
        knowzones.search(path, by=by, strategy="uniform")  # Compiles the kernels.
        alone = timed(lambda: knowzones.search(path, by=by, threads=1))
        times = {}
        for workers in (1, 2):
            (folder := Path(scratch, str(workers))).mkdir()
            with serving(folder, f"--research-workers={workers}") as server:
                seconds_for(server, path, by, "uniform")
                times[workers] = seconds_for(server, path, by, "greedy")
    print(f"Greedy search of {path.name}: {len(alone.result.table):,} candidates")
    print(f"{'library, one thread':22}{alone.seconds:7.1f} s")
    print(f"{'one worker':22}{times[1]:7.1f} s")
    print(f"{'two workers':22}{times[2]:7.1f} s   {times[1] / times[2]:.2f} times as fast as one")


if __name__ == "__main__":
    main()
