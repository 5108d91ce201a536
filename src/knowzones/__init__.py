"""What each student knows, and which model of learning to believe."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from knowzones.errors import InputError

# The verbs load on first use, which keeps pandas out of `knowzones --help`.
_HOMES = {
    "assess": "verbs.assess",
    "AssessResult": "verbs.assess",
    "design": "verbs.design",
    "DesignResult": "verbs.design",
    "trace": "verbs.trace",
    "TraceResult": "verbs.trace",
    "search": "verbs.search",
    "SearchResult": "verbs.search",
    "simulate": "verbs.simulate",
    "SimulateResult": "verbs.simulate",
    "compare": "verbs.compare",
    "CompareResult": "verbs.compare",
}

if TYPE_CHECKING:
    from knowzones.verbs.assess import AssessResult, assess
    from knowzones.verbs.compare import CompareResult, compare
    from knowzones.verbs.design import DesignResult, design
    from knowzones.verbs.search import SearchResult, search
    from knowzones.verbs.simulate import SimulateResult, simulate
    from knowzones.verbs.trace import TraceResult, trace
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_HOMES]


__version__ = "0.1.0"
__all__ = [
    "AssessResult",
    "CompareResult",
    "DesignResult",
    "InputError",
    "SearchResult",
    "SimulateResult",
    "TraceResult",
    "assess",
    "compare",
    "design",
    "search",
    "simulate",
    "trace",
]

# In a checkout, config/ and apps/ sit at the top of the repository rather than in this folder.
_checkout = Path(__file__).resolve().parents[2]
if (_checkout / "src" / "knowzones").is_dir() and (_checkout / "apps").is_dir():
    __path__.append(str(_checkout))
