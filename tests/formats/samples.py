"""The invented exports in `exports/`: one quiz and two students, as each platform writes them."""

import io
import zipfile
from pathlib import Path

EXPORTS = Path(__file__).parent / "exports"
RUBRIC = {
    "item:Q1:1": "shown",
    "item:Q1:2": "not-shown",
    "item:Q2:2": "not-shown",
    "skill:Q2:2": "Queues @3",
}


def export(name):
    return (EXPORTS / f"{name}.csv").read_text(encoding="utf-8")


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def evaluations():
    return zipped({f"Quiz/{name}.csv": export(name) for name in ("2_Queues", "1_Stacks")})
