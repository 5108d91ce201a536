"""What each student knows, and which model of learning to believe."""

from pathlib import Path

from knowzones.errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError"]

# In a checkout, config/ and apps/ sit at the top of the repository rather than in this folder.
_checkout = Path(__file__).resolve().parents[2]
if (_checkout / "src" / "knowzones").is_dir() and (_checkout / "apps").is_dir():
    __path__.append(str(_checkout))
