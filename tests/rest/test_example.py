import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "api.md"


def test_the_manual_runs_as_written(live_server, worker, teacher, tmp_path):
    script = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL))
    given = {"KNOWZONES_URL": live_server.url, "KNOWZONES_TOKEN": teacher.token, "no_proxy": "*"}
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | given,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    for line in ("ana Sorting 2 VKS", "ana Arrays 2 DKS", "ben Sorting 2 VNS", "Best: "):
        assert line in done.stdout
    assert len(pd.read_csv(tmp_path / "search.csv")) > 1
