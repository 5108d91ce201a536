"""Practice logs, from files and DataFrames to the engine's `Log`. See docs/logs.md."""

from knowzones.formats.logs.layouts import ROLES
from knowzones.formats.logs.options import LogOptions
from knowzones.formats.logs.reader import LogReading, read_log
from knowzones.formats.logs.tables import LOG_LIMITS, Given, LogTable, open_log
from knowzones.formats.logs.times import DateOrderNeeded

__all__ = [
    "LOG_LIMITS",
    "ROLES",
    "DateOrderNeeded",
    "Given",
    "LogOptions",
    "LogReading",
    "LogTable",
    "open_log",
    "read_log",
]
