"""Runs a second of one ACT-R model, beside official ACT-R if an installed copy is named.

The model is loaded beforehand. A timed run resets it and lets it finish, untraced.
"""

import argparse
import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from statistics import median

from scipy.stats import chisquare

from benchmarks.measuring import timed
from benchmarks.tables import print_table
from knowzones.engine.actr.simulator import Simulator, warm_up
from knowzones.formats.actr import read_model

REPEATS = 5

OFFICIAL_RUNS = """
(progn
  (load (sb-ext:posix-getenv "ACTR_MODEL"))
  (dotimes (repeat {repeats})
    (let ((wall (get-internal-real-time)) (cpu (get-internal-run-time)) (answers nil))
      (dotimes (run {runs})
        (reset)
        (run 86400)
        (push (let ((goal (buffer-read 'goal))) (and goal (chunk-slot-value-fct goal 'answer)))
              answers))
      (format t "~%RESULT ~f ~f~{{ ~a~}}~%"
              (/ (- (get-internal-real-time) wall) internal-time-units-per-second)
              (/ (- (get-internal-run-time) cpu) internal-time-units-per-second)
              answers))))
"""


def official(folder: Path, model: Path, runs: int) -> tuple[float, float, Counter[str]]:
    """The median wall and CPU seconds of `runs` runs in ACT-R's faster build, and all answers."""
    loader = folder / "load-single-threaded-act-r.lisp"
    if not loader.is_file() or not shutil.which("sbcl"):
        raise SystemExit(f"This needs sbcl on the PATH, and {loader}.")
    script = OFFICIAL_RUNS.format(repeats=REPEATS, runs=runs)
    output = subprocess.run(
        ["sbcl", "--non-interactive", "--load", loader, "--eval", script],
        env=os.environ | {"ACTR_MODEL": str(model.resolve())},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    results = [line.lower().split()[1:] for line in output.splitlines() if line[:7] == "RESULT "]
    wall, cpu = (median(float(result[at]) for result in results) for at in (0, 1))
    return wall, cpu, Counter(answer for result in results for answer in result[2:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model whose outcome is its goal's answer slot")
    parser.add_argument("--actr", type=Path, metavar="FOLDER", help="an installed ACT-R 7")
    parser.add_argument("--runs", type=int, default=2_000_000)
    parser.add_argument("--actr-runs", type=int, default=3_000)
    options = parser.parse_args()

    warm_up()
    simulator = Simulator(read_model(options.model))
    one = timed(lambda: simulator.run(options.runs), repeats=REPEATS)
    two = timed(lambda: simulator.run(options.runs, threads=2), repeats=REPEATS)
    if one.result != two.result:
        raise SystemExit("One thread and two gave different results.")
    rates = {
        "KnowZones, one core": (options.runs / one.seconds, options.runs / one.cpu_seconds),
        "KnowZones, two cores": (options.runs / two.seconds, options.runs / two.cpu_seconds),
    }
    agreement = ""
    if options.actr:
        wall, cpu, answers = official(options.actr, options.model, options.actr_runs)
        rates = {"Official ACT-R": (options.actr_runs / wall, options.actr_runs / cpu)} | rates
        shares = {name: t.runs / one.result.runs for (name,), t in one.result.outcomes.items()}
        if answers.keys() - shares.keys():
            raise SystemExit("Official ACT-R gave an answer that KnowZones never does.")
        expected = [share * answers.total() for share in shares.values()]
        chance = chisquare([answers[name] for name in shares], expected).pvalue
        agreement = f" Its answers against official ACT-R's: chi-square p = {chance:.2f}."

    base = next(iter(rates.values()))[0]
    print_table(
        (options.model.stem, "Runs a second", "Runs a CPU second", "Relative speed"),
        [
            (name, f"{wall:,.0f}", f"{cpu:,.0f}", f"{wall / base:,.1f}")
            for name, (wall, cpu) in rates.items()
        ],
    )
    print(f"\nKnowZones gave identical results on one core and two.{agreement}")


if __name__ == "__main__":
    main()
