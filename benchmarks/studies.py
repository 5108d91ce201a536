"""The two example studies, whole, on every core: python -m benchmarks.studies"""

from functools import partial

import knowzones
from benchmarks.measuring import peak_megabytes, timed
from benchmarks.tables import duration, print_table
from knowzones.engine.actr.simulator import warm_up
from knowzones.examples import STUDIES


def main() -> None:
    warm_up()
    rows = []
    for name, folder in STUDIES.items():
        result, seconds, cpu = timed(partial(knowzones.compare, folder / "study.toml"))
        best, second = result.table.iloc[0], result.table.iloc[1]
        fit = [f"{best['r']:.3f}", f"{best['rmse']:.4f}", f"{second['delta_bic']:.1f}"]
        cost = [duration(seconds), duration(cpu), f"{peak_megabytes():.0f} MB"]
        rows.append([name, best["model"], *fit, *cost])
    print_table(["Study", "Winner", "r", "RMSE", "Lead in BIC", "Time", "CPU", "Memory"], rows)


if __name__ == "__main__":
    main()
