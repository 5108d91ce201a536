"""What a user may say about how to read a log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from knowzones.errors import InputError
from knowzones.formats.logs.layouts import ROLES
from knowzones.formats.table import quoted


@dataclass(frozen=True, kw_only=True)
class LogOptions:
    """Anything left empty is worked out. It goes to JSON by `asdict`, and comes back by `**`."""

    columns: Mapping[str, str] = field(default_factory=dict)  # Role to header; "" for no column.
    skill_model: str = ""  # DataShop's name for it: "Default" for the column "KC (Default)".
    dates: str = ""  # "day" or "month": which of them 01/02/2024 starts with.
    # By column: a number of bins with about equally many rows, or the values to cut at.
    bins: Mapping[str, int | Sequence[float]] = field(default_factory=dict)
    keep: Sequence[str] | None = None  # The columns wanted for splits. None keeps them all.
    encoding: str = ""
    sheet: str = ""

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in ROLES:
                raise InputError(f"a log has no role {quoted(role)}. It has {', '.join(ROLES)}")
        if self.dates not in ("", "day", "month"):
            raise InputError(f"dates start with day or with month, not with {quoted(self.dates)}")
