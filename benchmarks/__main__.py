"""Every benchmark, one after another: `python -m benchmarks --data DATA`.

DATA holds the public data sets that docs/benchmarks.md lists. A benchmark that needs it, or a peer
that was not named, is skipped and says so.
"""

import argparse
import subprocess
import sys
from pathlib import Path

BY_ON_CLOZE = ("skill", "item", "student", "phase", "condition")


def plan(given: argparse.Namespace) -> dict[str, list[object] | str]:
    """Each benchmark's arguments, or the option that it cannot run without."""
    data = given.data or Path()
    logs, graph = data / "logs", data / "graphs" / "metacademy.csv"
    cloze = ["--train", logs / "cloze_train.csv.gz", "--test", logs / "cloze_test.csv.gz"]
    training = sorted(log for log in logs.glob("*.gz") if "_test" not in log.name)

    def peer(name: str) -> list[object]:
        return [f"--{name}", getattr(given, name)] if getattr(given, name) else []

    def with_data(*arguments: object) -> list[object] | str:
        return list(arguments) if given.data else "--data"

    return {
        "zone_rules": [],
        "network_speed": peer("mirt"),
        "network_accuracy": with_data(data),
        "network_refresh": [],
        "chooser": with_data(graph),
        "checks": [graph] if given.data else [],
        "commands": [],
        "uploads": [],
        "grading": [],
        "dashboards": [],
        "backups": [],
        "tracing": [*peer("pybkt"), *training] if given.pybkt else "--pybkt",
        "tracing_scale": [],
        "split_search": cloze if given.data else [],
        "workers": [cloze[1], *(f"--by={column}" for column in BY_ON_CLOZE)] if given.data else [],
        "actr": with_data(data / "actr" / "models" / "m8_scatter.lisp", *peer("actr")),
        "studies": [],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Run only these.")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--mirt", help="The Python of an environment that has mirt.")
    parser.add_argument("--pybkt", help="The Python of an environment that has compiled pyBKT.")
    parser.add_argument("--actr", help="The folder of an installed ACT-R 7.")
    given = parser.parse_args()
    benchmarks, failed = plan(given), []
    if unknown := set(given.names) - set(benchmarks):
        parser.error(f"there is no {', '.join(unknown)}. There are {', '.join(benchmarks)}")
    for name in given.names or benchmarks:
        print(f"\n## {name}\n", flush=True)
        arguments = benchmarks[name]
        if isinstance(arguments, str):
            print(f"Skipped: it needs {arguments}.")
        elif subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]):
            failed.append(name)
    if failed:
        print(f"\nFailed: {', '.join(failed)}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
