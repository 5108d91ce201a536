"""Run by `benchmarks.tracing` with pyBKT's own Python: fits one log, and prints the result as JSON.

python pybkt_peer.py TRAIN.csv [TEST.csv]
"""

import json
import sys
import time

import numpy as np
import pandas as pd
from pyBKT.fit import E_step  # noqa: F401 (only the compiled build has it)
from pyBKT.models import Model
from sklearn.metrics import roc_auc_score


def read(path: str) -> pd.DataFrame:
    table = pd.read_csv(path).rename(columns={"student": "user_id", "skill": "skill_name"})
    return table.assign(order_id=np.arange(len(table)))


def main() -> None:
    train, model = read(sys.argv[1]), Model(seed=0)
    started = time.perf_counter()
    model.fit(data=train)
    result = {"seconds": time.perf_counter() - started}
    fitted = model.predict(data=read(sys.argv[1]))
    chance = fitted["correct_predictions"]
    result["log_likelihood"] = np.log(chance.where(fitted["correct"] == 1, 1 - chance)).sum()
    if len(sys.argv) > 2:
        tested = model.predict(data=read(sys.argv[2]))
        result["auc"] = roc_auc_score(tested["correct"], tested["correct_predictions"].fillna(0.5))
    print(json.dumps(result))


if __name__ == "__main__":
    main()
