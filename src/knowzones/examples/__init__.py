"""The example studies. Each folder has a study.toml and the files that it names."""

from pathlib import Path

STUDIES = {name: Path(__file__).parent / name for name in ("scatterplot", "fan")}
