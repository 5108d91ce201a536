import pandas as pd
import pytest

from knowzones.engine.tracing.simulation import simulate_log


@pytest.fixture
def simulated():
    def simulate(model="bkt", splits=None, students=60, skills=4, length=8, seed=0):
        sizes = {"students": students, "skills": skills, "length": length}
        return pd.DataFrame(simulate_log(model, splits, seed=seed, **sizes))

    return simulate
