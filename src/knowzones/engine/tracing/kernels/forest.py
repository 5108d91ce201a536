"""Makes the likelihood cheap: sequences are set apart where they can be, and merged if alike."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Positions = NDArray[np.int64]

# Sequences that advance together, so that the processor never waits for the row just before.
ABREAST = 16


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


@njit(nogil=True, cache=True, error_model="numpy")
def merge(
    slots: Ints, signs: NDArray[np.int8], starts: Positions, order: Ints, parts: Positions
) -> tuple[Ints, Ints, NDArray[np.float32], Positions]:
    """A prefix tree for each part, which is the sequences `order[parts[p] : parts[p + 1]]`.

    Gives for each node a row that it stands for; how far back its parent is (0 for a root); its
    sign, the number of sequences through it and the number that end in it; and each part's first.
    """
    example, back = np.empty(len(signs), np.int32), np.empty(len(signs), np.int32)
    facts = np.empty((len(signs), 3), np.float32)
    bounds = np.zeros(len(parts), np.int64)
    reached = np.empty(ABREAST, np.int64)
    count = 0
    for part in range(len(parts) - 1):
        rows, capacity = 0, 2
        for at in range(parts[part], parts[part + 1]):
            rows += starts[order[at] + 1] - starts[order[at]]
        while capacity < 1.5 * rows:
            capacity *= 2
        table = np.zeros(capacity, np.int32)  # Node + 1, by the hash of its parent and its row.
        for block in range(parts[part], parts[part + 1], ABREAST):
            depth, going = 0, True
            while going:
                going = False
                for lane in range(min(ABREAST, parts[part + 1] - block)):
                    sequence = order[block + lane]
                    row = starts[sequence] + depth
                    if row >= starts[sequence + 1]:
                        continue
                    going = True
                    parent = reached[lane] if depth else -1
                    key = parent * 3 + signs[row]
                    for role in range(4):
                        key = (key + slots[row, role]) * 0x2545F4914F6CDD1D
                    cell = (key >> 32) & (capacity - 1)
                    while table[cell]:
                        node = table[cell] - 1
                        same = back[node] == (node - parent if depth else 0)
                        same = same and facts[node, 0] == signs[row] and node > parent
                        for role in range(4):
                            same = same and slots[example[node], role] == slots[row, role]
                        if same:
                            break
                        cell = (cell + 1) & (capacity - 1)
                    if not table[cell]:
                        example[count], back[count] = row, count - parent if depth else 0
                        facts[count, 0], facts[count, 1], facts[count, 2] = signs[row], 0, 0
                        count += 1
                        table[cell] = count
                    node = reached[lane] = table[cell] - 1
                    facts[node, 1] += 1
                    facts[node, 2] += row + 1 == starts[sequence + 1]
                depth += 1
        bounds[part + 1] = count
    return example[:count], back[:count], facts[:count], bounds
