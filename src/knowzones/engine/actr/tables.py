"""The tables that a model is compiled to, and the codes that stand in them.

Every value is a row: nil, t, the buffers, the file's chunks and constants, then the chunks made in
a run. `cells[row, slot]` is the row of a slot's value, and 0 where the slot is absent.
"""

from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

NIL, TRUE, RETRIEVAL, IMAGINAL, GOAL, PENDING, FIRST_GOAL, RESET, FIRST_VALUE = range(9)
BUFFER_ROWS = {"retrieval": RETRIEVAL, "imaginal": IMAGINAL, "goal": GOAL}
UNCHANGED = -1  # In the PENDING row, a slot that the imaginal module is to leave as it is.
NEW_CHUNK = -1  # As an outcome, a chunk that the run made from nothing.

# What an operation tests. IDENTICAL is EQUAL that partial matching cannot soften.
EQUAL, UNEQUAL, IDENTICAL, BELOW, ABOVE, AT_MOST, AT_LEAST = range(7)
BIND, NAME, QUERY, RECENCY, MP_VALUE, RT_VALUE = range(7, 13)
RELATIONS = {"=": EQUAL, "-": UNEQUAL, "<": BELOW, ">": ABOVE, "<=": AT_MOST, ">=": AT_LEAST}
OPTIONS = {":recently-retrieved": RECENCY, ":mp-value": MP_VALUE, ":rt-value": RT_VALUE}

# A buffer's status, which queries test. RECENT and NOT_RECENT are worked out when asked for.
FULL, FAILURE, BUSY, ERROR, REQUESTED, UNREQUESTED, RECENT, NOT_RECENT = (1 << n for n in range(8))

# Actions, in the order in which ACT-R carries them out.
MODIFY, OVERWRITE, ERASE, MODIFY_GOAL, MODIFY_SLOWLY, CLEAR, SET_GOAL, IMAGINE, RETRIEVE = range(9)

# How a run ends.
ENDED, STEP_CAP, TIME_CAP, CHUNK_CAP, BAD_SLOT = range(5)
CAPS = {STEP_CAP: "steps", TIME_CAP: "seconds", CHUNK_CAP: "chunks"}

# Entries of the log. The SLOT entries that give a chunk's contents come before the entry on it.
RESOLVING, MATCHED, SELECTED, FIRED, BOUND, SLOT, MODIFIED, PLACED, CLEARED = range(9)
STORED, MERGED, NAMED, SEARCHING, SPREAD, CANDIDATE, CHOSEN, RETRIEVED = range(9, 17)
IMAGINING, JAMMED, STOPPED = range(17, 20)

# `numbers` holds these settings, then each production's parameters, then each row's base level,
# then the value of each pair. NaN is nil, or leaves a value to its default.
SETTINGS = (
    *("esc", "er", "egs", "ut", "iu", "dat", "g", "ans", "pas", "rt", "lf", "le", "blc"),
    *("mas", "nsji", "mp", "ms", "md", "retrieval-activation", "imaginal-activation", "ga"),
    *("imaginal-delay", "declarative-num-finsts", "declarative-finst-span"),
)
ESC, ER, EGS, UT, IU, DAT, G, ANS, PAS, RT, LF, LE, BLC = range(13)
MAS, NSJI, MP, MS, MD, SOURCE_ACTIVATIONS = range(13, 19)
IMAGINAL_DELAY, FINSTS, FINST_SPAN = range(21, 24)
U, AT, P, C, VALUE = range(5)
SIMILARITY, SJI = range(2)


def _record(**fields: str) -> np.dtype:
    kinds = [(name, kind) for kind, names in fields.items() for name in names.split()]
    return np.dtype(kinds, align=True)


# A range is two fields, such as `tests` and `tests_end`.
ROW = _record(
    f8="number",  # NaN unless the value is one.
    i4="is_chunk in_memory"
    " origin"  # The file's chunk that this is, or is a copy of; else 0.
    " serial"  # Picks the permanent noise, so a copy shares it.
    " rank"  # Of its name in the alphabet.
    " column"  # Of the slot that it names. Otherwise the last, which is always empty.
    " fan"  # Slots that hold it in the file's memory.
    " holders holders_end"  # The chunks with those slots; for nil, the whole of that memory.
    " agenda agenda_end"  # The productions that may match when the goal's key slot holds it.
    " is_variable"  # Of a buffer that a production uses as a value. It changes chunks' names.
    " status name start",  # Of a buffer. Its chunk has a row of its own once something names it.
)
RULE = _record(i4="tests tests_end actions actions_end variables variables_end numbers stops")
# An operand is a register; in `request` it is a value. A query's slot is a mask of status bits,
# and a slot that a variable names is minus that variable's register.
OPERATION = _record(i4="code buffer slot operand")
ACTION = _record(i4="kind buffer source slots slots_end")
ENTRY = _record(i8="time", f8="amount", i4="kind first second")
# Numba renews a cached kernel when its own file or its arguments' types change, and overlooks the
# files that it calls into. So a field is named after their contents.
_PARTS = map(Path(__file__).with_stem, ("tables", "jit", "chance", "buffers", "retrieval"))
STATE = _record(
    u8=f"stream edition_{crc32(b''.join(map(Path.read_bytes, _PARTS)))}",
    i8="version key_slot first_made base_levels pair_values max_steps max_time"  # Fixed.
    " now draws work top made serial finsts logged rule fault"
    " retrieval_due retrieved imaginal_due imaginal_adds imaginal_modified",
)

# Columns of a row of totals; the outcome's values follow. A sum of squares takes two, to be exact.
ENDING, COUNT, TOTAL, SQUARES_HIGH, SQUARES_LOW, ANSWERS = range(6)
LOW_BITS = 31


class Machine(NamedTuple):
    """A compiled model, and the working memory of the one thread that runs it."""

    rules: np.ndarray
    operations: np.ndarray
    actions: np.ndarray
    lists: np.ndarray  # What the ranges `holders` and `agenda` index.
    pairs: np.ndarray  # Sorted `pair_key`s.
    numbers: np.ndarray
    rows: np.ndarray
    cells: np.ndarray
    registers: np.ndarray  # Each constant at its own row number, then productions' variables.
    made: np.ndarray  # The rows that this run has added to memory.
    finsts: np.ndarray  # A row and a time for each, oldest first.
    request: np.ndarray
    sources: np.ndarray  # A row, its share of activation and its fan, for each source.
    state: np.ndarray
    log: np.ndarray  # Empty unless the run is watched.

    def copy(self) -> Machine:
        return Machine(*(table.copy() for table in self))


def pair_key(kind: int, first: int, second: int) -> int:
    return (first << 31 | second) << 1 | kind
