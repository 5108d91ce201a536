"""Makes the likelihood cheap: sequences are set apart if they can be, and repeats computed once."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Positions = NDArray[np.int64]

# Sequences that advance together, so that the processor never waits for the row just before.
ABREAST = 16
# Words of up to eight rows. The chance of a longer one could fall below `two_state.FLOOR`.
DOUBLINGS = 3
USES_TO_PAY = 3  # How often a pair must be used, on average, to repay computing it.


class Forest(NamedTuple):
    """What a cost is summed over. Part p has the steps, pairs and nodes from `bounds[p]` on.

    Two states: a row of `steps` has the slots of the chance to rise into a row of the log (know or
    learn), to fall into it, to guess and to slip; then 1 if right, -1 if wrong, 0 if not observed.
    A word is a step or one of `pairs`, two earlier words in turn; a part numbers its steps first.
    A node of `tree` has its word, its parent (counted from 1; 0 for none), and how many sequences
    pass through it and end in it.
    Latency: `steps` has the slots of E, L, A, b, h and m, for each row of the log; `facts` has its
    length, NHM, NHD, HM, HD and latency.
    """

    latency: bool
    steps: Ints
    pairs: Ints
    tree: Ints
    facts: NDArray[np.float32]
    bounds: Positions


@njit(nogil=True, cache=True)
def connect(slots: Ints, starts: Positions, first_free: int, count: int) -> tuple[Ints, Ints]:
    """Labels for the sequences and for the slots, equal where they share a free value."""
    leader = np.empty(count, np.int32)
    for slot in range(count):
        leader[slot] = slot
    of_sequence = np.zeros(len(starts) - 1, np.int32)
    for sequence in range(len(of_sequence)):
        own = 0
        for row in range(starts[sequence], starts[sequence + 1]):
            for role in range(slots.shape[1]):
                other = slots[row, role]
                if other < first_free or leader[other] == own:
                    continue
                while leader[other] != other:
                    leader[other] = leader[leader[other]]
                    other = leader[other]
                if own == 0:
                    own = other
                low, high = min(own, other), max(own, other)
                leader[high] = own = low
        of_sequence[sequence] = own
    for slot in range(count):  # A leader is never above its slot, so one sweep settles all.
        leader[slot] = leader[leader[slot]]
    for sequence in range(len(of_sequence)):
        of_sequence[sequence] = leader[of_sequence[sequence]]
    return of_sequence, leader


@njit(nogil=True, cache=True)
def compress(
    slots: Ints, signs: NDArray[np.int8], starts: Positions, order: Ints, parts: Positions
) -> tuple[Ints, Ints, Ints, Positions]:
    """The steps, pairs, tree and bounds of `Forest`.

    Part p is the sequences `order[parts[p] : parts[p + 1]]`.
    """
    steps, pairs = np.empty((len(signs), 5), np.int32), np.empty((len(signs), 2), np.int32)
    tree, bounds = np.empty((len(signs), 4), np.int32), np.zeros((len(parts), 3), np.int64)
    for part in range(len(parts) - 1):
        step, pair, node = bounds[part, 0], bounds[part, 1], bounds[part, 2]
        sequences = order[parts[part] : parts[part + 1]]
        words, ends, known = _spell(slots, signs, starts, sequences, steps[step:])
        step += known
        for _ in range(DOUBLINGS):
            words, ends, made = _double(words, ends, known, pairs[pair:])
            if not made:
                break
            known, pair = known + made, pair + made
        node += _grow(words, ends, tree[node:])
        bounds[part + 1, 0], bounds[part + 1, 1], bounds[part + 1, 2] = step, pair, node
    return steps[: bounds[-1, 0]], pairs[: bounds[-1, 1]], tree[: bounds[-1, 2]], bounds


@njit(nogil=True, cache=True)
def _spell(
    slots: Ints, signs: NDArray[np.int8], starts: Positions, sequences: Ints, steps: Ints
) -> tuple[Ints, Positions, int]:
    """Numbers the distinct steps. Sequence s is then `words[ends[s] : ends[s + 1]]`."""
    ends = np.zeros(len(sequences) + 1, np.int64)
    for at in range(len(sequences)):
        ends[at + 1] = ends[at] + starts[sequences[at] + 1] - starts[sequences[at]]
    words, table, count = np.empty(ends[-1], np.int32), _table(ends[-1]), 0
    for at in range(len(sequences)):
        for word in range(ends[at], ends[at + 1]):
            row = starts[sequences[at]] + word - ends[at]
            key = (slots[row, 0], slots[row, 1], slots[row, 2], slots[row, 3], np.int32(signs[row]))
            words[word] = _number(key, table, steps, count)
            count = max(count, words[word] + 1)
    return words, ends, count


@njit(nogil=True, cache=True)
def _double(words: Ints, ends: Positions, known: int, pairs: Ints) -> tuple[Ints, Positions, int]:
    """Joins the words two by two into new ones, numbered from `known`, if that saves work."""
    most = len(words) // (2 * USES_TO_PAY)
    joined, joined_ends = np.empty(len(words), np.int32), np.zeros(len(ends), np.int64)
    table, count, length = _table(most + 1), 0, 0
    for sequence in range(len(ends) - 1):
        for at in range(ends[sequence], ends[sequence + 1], 2):
            joined[length] = words[at]
            if at + 1 < ends[sequence + 1]:
                pair = _number((words[at], words[at + 1]), table, pairs, count)
                joined[length], count = known + pair, max(count, pair + 1)
                if count > most:
                    return words, ends, 0
            length += 1
        joined_ends[sequence + 1] = length
    return joined[:length], joined_ends, count


@njit(nogil=True, cache=True)
def _grow(words: Ints, ends: Positions, tree: Ints) -> int:
    """Merges sequences that begin alike into a prefix tree, and tells how many nodes it has."""
    table, reached, count = _table(len(words)), np.empty(ABREAST, np.int32), 0
    for block in range(0, len(ends) - 1, ABREAST):
        depth, going = 0, True
        while going:
            going = False
            for lane in range(min(ABREAST, len(ends) - 1 - block)):
                at, end = ends[block + lane] + depth, ends[block + lane + 1]
                if at >= end:
                    continue
                parent = reached[lane] if depth else np.int32(0)
                node = _number((words[at], parent), table, tree, count)
                if node == count:
                    tree[node, 2], tree[node, 3], count = 0, 0, count + 1
                tree[node, 2] += 1
                tree[node, 3] += at + 1 == end
                reached[lane], going = node + 1, True
            depth += 1
    return count


@njit(nogil=True, cache=True)
def _table(keys: int) -> Ints:
    """An empty hash table with room for so many keys. A cell holds a key's number plus one."""
    capacity = 2
    while capacity < 1.5 * keys:
        capacity *= 2
    return np.zeros(capacity, np.int32)


@njit(inline="always")
def _number(key: tuple[np.int32, ...], table: Ints, keys: Ints, count: int) -> int:
    """The row of `keys` that begins with `key`. A new one is written at `count`."""
    mixed = 0
    for column in range(len(key)):
        mixed = (mixed + int(key[column])) * 0x2545F4914F6CDD1D
    cell, number = mixed >> 32, -1
    while number < 0:
        cell = (cell + 1) & (len(table) - 1)
        number = int(table[np.uintp(cell)]) - 1
        if number < 0:
            number, table[cell] = count, count + 1
            for column in range(len(key)):
                keys[count, column] = key[column]
        row = np.uintp(number)
        for column in range(len(key)):
            number = number if keys[row, column] == key[column] else -1
    return number
