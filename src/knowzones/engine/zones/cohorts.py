"""Sets of students as Python integers, one bit a student.

One `&` or `|` then applies a rule to thousands of students, and costs next to nothing for one.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Cohort = int

# Students taken at a time: memory stays flat however large the class is.
BLOCK = 2048


def blocks(students: int) -> Iterator[slice]:
    for start in range(0, students, BLOCK):
        yield slice(start, min(start + BLOCK, students))


def pack(rows: NDArray[np.bool_]) -> list[Cohort]:
    """One cohort for each row of a table whose columns are students."""
    packed = np.packbits(rows, axis=1, bitorder="little")
    data, width = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)]


def unpack(cohorts: Sequence[Cohort], students: int) -> NDArray[np.uint8]:
    """The table of ones and zeros that `pack` was given."""
    width = (students + 7) // 8
    data = b"".join([cohort.to_bytes(width, "little") for cohort in cohorts])
    packed = np.frombuffer(data, np.uint8).reshape(len(cohorts), width)
    return np.unpackbits(packed, axis=1, count=students, bitorder="little")


def in_any(cohorts: Sequence[Cohort], positions: Iterable[int]) -> Cohort:
    union = 0
    for position in positions:
        union |= cohorts[position]
    return union


def in_all(cohorts: Sequence[Cohort], positions: Iterable[int]) -> Cohort:
    """Nobody where there are no positions: having no prerequisites shows nothing."""
    common = None
    for position in positions:
        common = cohorts[position] if common is None else common & cohorts[position]
    return common or 0


def positions_in(partition: Sequence[Cohort], students: int) -> NDArray[np.intp]:
    """For each student, the position of the one cohort that holds them."""
    # Unpacking one cohort for each binary digit is far cheaper than unpacking them all.
    places = [1 << digit for digit in range(len(partition).bit_length())]
    digits = [
        in_any(partition, [at for at in range(place, len(partition)) if at & place])
        for place in places
    ]
    return np.array(places, np.intp) @ unpack(digits, students)
