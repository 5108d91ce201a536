"""Sets of students as Python integers, one bit a student.

One `&` or `|` then applies a rule to thousands of students, and costs next to nothing for one.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Cohort = int

# Students taken at a time: memory stays flat however large the class is. Not a power of two,
# whose rows would all compete for the same lines of the processor's cache.
BLOCK = 2600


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


def positions_in(partition: Sequence[Cohort], students: int) -> NDArray[np.int32]:
    """For each student, the position of the one cohort that holds them."""
    # Unpacking one cohort for each binary digit is far cheaper than unpacking them all.
    planes = [
        in_any(partition, [at for at in range(len(partition)) if at >> digit & 1])
        for digit in range(len(partition).bit_length())
    ]
    return _numbers(planes, students)


def count(cohorts: Iterable[Cohort], students: int) -> NDArray[np.int32]:
    """For each student, how many of the cohorts hold them: binary addition, for all at once."""
    planes: list[Cohort] = []
    for carry in cohorts:
        digit = 0
        while carry:
            if digit == len(planes):
                planes.append(0)
            planes[digit], carry = planes[digit] ^ carry, planes[digit] & carry
            digit += 1
    return _numbers(planes, students)


def _numbers(planes: Sequence[Cohort], students: int) -> NDArray[np.int32]:
    numbers = np.zeros(students, np.int32)
    for digits in unpack(planes, students)[::-1]:
        numbers += numbers + digits
    return numbers
