"""The default search: on a real log, and on simulated logs whose parameterization is known.

python -m benchmarks.split_search [--train LOG --test LOG --by COLUMN ...]
"""

import argparse

import pandas as pd

import knowzones
from benchmarks.measuring import timed
from benchmarks.tables import duration, print_table
from knowzones.engine.tracing.fitting import warm_up
from knowzones.engine.tracing.simulation import simulate_log

# Every other parameter is pooled, and counts as found only if the search leaves it so.
PLANTED = {
    "bkt": {"know": "skill", "learn": "skill", "guess": "item", "slip": "level"},
    "dbn": {"know": "skill", "learn_nohelp_massed": "level", "slip_nohelp_massed": "skill"},
    "decomposition": {"E": "level", "A": "skill", "b": "condition"},
}
BY = {
    "bkt": ["skill", "item", "student", "level"],
    "dbn": ["skill", "level"],
    "decomposition": ["skill", "student", "level", "condition"],
}
STUDENTS = {"bkt": 500, "dbn": 500, "decomposition": 100}


def finds_planted(model: str, seed: int) -> bool:
    log = simulate_log(model, PLANTED[model], students=STUDENTS[model], length=8, seed=seed)
    best = knowzones.search(pd.DataFrame(log), model, BY[model], seed=seed).best
    return {n: s for n, s in best.splits.items() if s not in ("none", "0")} == PLANTED[model]


def real(train: str, test: str, by: list[str]) -> None:
    search = timed(lambda: knowzones.search(train, by=by, test=test))
    result = search.result
    figures = [f"{len(result.table):,}", duration(search.seconds), f"{result.test['auc']:.4f}"]
    print_table(
        ["Winner", "Candidates", "Time", "Test AUC"],
        [[result.summary["best"]["description"], *figures]],
    )
    print()


def planted(seeds: int) -> None:
    rows = []
    for model in PLANTED:
        runs = [timed(lambda m=model, s=seed: finds_planted(m, s)) for seed in range(seeds)]
        found, seconds = sum(run.result for run in runs), sum(run.seconds for run in runs)
        rows.append([model, f"{found} of {seeds}", duration(seconds / seeds)])
    print_table(["Simulated model", "Found exactly", "Time for one"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train")
    parser.add_argument("--test")
    parser.add_argument(
        "--by", nargs="+", default=["skill", "item", "student", "phase", "condition"]
    )
    parser.add_argument("--seeds", type=int, default=10)
    given = parser.parse_args()
    if bool(given.train) != bool(given.test):
        parser.error("--train and --test go together")
    warm_up()
    if given.train:
        real(given.train, given.test, given.by)
    if given.seeds:
        planted(given.seeds)


if __name__ == "__main__":
    main()
