"""BKT by skill beside compiled pyBKT: time from a loaded table, likelihood, and test AUC.

    python -m benchmarks.tracing --pybkt ENV/bin/python LOG [LOG ...]

A log named X_train is tested on the X_test beside it. Both tools get the same table: the answered
rows, in order, with a row for each skill of an answer. A simulated log of long sequences is added.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import knowzones
from benchmarks.measuring import timed
from benchmarks.tables import duration, print_table
from knowzones.engine.tracing.fitting import warm_up
from knowzones.engine.tracing.simulation import simulate_log
from knowzones.formats.logs import LogOptions, read_log

HEADER = [
    *("Log", "Rows", "Mean sequence", "KnowZones", "pyBKT", "Times faster"),
    *("Log-likelihood, unbounded", "pyBKT's", "Test AUC", "pyBKT's"),
]


def plain(given: Path | pd.DataFrame, skills: dict[str, str]) -> pd.DataFrame:
    """pyBKT takes skill names for patterns, so they are numbered, in `skills`."""
    log = read_log(given, LogOptions(keep=[])).log
    names = [skills.setdefault(label, f"k{len(skills):05}") for label in log.skill.labels]
    columns = {
        "student": np.array(log.student.labels, object)[log.student.codes],
        "skill": np.array(names, object)[log.skill.codes],
        "correct": log.correct,
    }
    return pd.DataFrame(columns)[log.correct >= 0]


def cases(paths: list[Path]) -> Iterator[tuple[str, list[pd.DataFrame]]]:
    for path in paths:
        skills: dict[str, str] = {}
        test = path.with_name(path.name.replace("_train", "_test"))
        files = dict.fromkeys([path, test] if test.exists() else [path])
        yield path.name.partition(".")[0], [plain(file, skills) for file in files]
    splits = dict.fromkeys(("know", "guess", "slip"), "skill")
    long = simulate_log("bkt", splits | {"forget": "none"}, students=40, skills=10, length=250)
    yield "simulated, long", [plain(pd.DataFrame(long), {})]


def compare(name: str, tables: list[pd.DataFrame], python: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.csv") for number in range(len(tables))]
        for table, file in zip(tables, files, strict=True):
            table.to_csv(file, index=False)
        train, *test = map(pd.read_csv, files)
        command = [python, "-I", Path(__file__).with_name("pybkt_peer.py"), *files]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    peer = json.loads(output.splitlines()[-1])
    ours = timed(lambda: knowzones.trace(train), repeats=3)
    aucs = [f"{ours.result.score(test[0])['auc']:.4f}", f"{peer['auc']:.4f}"] if test else ["", ""]
    return [
        name,
        f"{len(train):,}",
        f"{len(train) / train.groupby(['student', 'skill']).ngroups:.1f}",
        duration(ours.seconds),
        duration(peer["seconds"]),
        f"{peer['seconds'] / ours.seconds:.1f}",
        f"{knowzones.trace(train, bounded=False).log_likelihood:,.2f}",
        f"{peer['log_likelihood']:,.2f}",
        *aucs,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path)
    parser.add_argument("--pybkt", required=True, help="the Python of an environment with pyBKT")
    given = parser.parse_args()
    warm_up()
    print_table(HEADER, [compare(name, tables, given.pybkt) for name, tables in cases(given.logs)])


if __name__ == "__main__":
    main()
