"""What reports share with the web pages: the colours, the chart script and Plotly's own."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import knowzones


def static_text(name: str) -> str:
    """A file of static/, which is inside the package when installed and beside it in a checkout."""
    files = (Path(root, "static", name) for root in knowzones.__path__)
    return next(file for file in files if file.exists()).read_text(encoding="utf-8")


@cache
def design_tokens() -> dict[str, str]:
    """The custom properties of tokens.css, such as `ink` and `zone-vks`."""
    rule = static_text("tokens.css").partition(":root")[2].partition("}")[0]
    return dict(re.findall(r"--([\w-]+):\s*([^;]+);", rule))


def plotly_folder() -> Path:
    """Where Plotly's wheel keeps plotly.min.js, found without the cost of importing it."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'plotly'")
    return Path(spec.origin).with_name("package_data")
