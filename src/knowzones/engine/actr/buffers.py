"""Kernel: chunks entering and leaving buffers, and merging into memory."""

from knowzones.engine.actr import tables as t
from knowzones.engine.actr.jit import step
from knowzones.engine.actr.tables import Machine


@step
def note(m: Machine, kind: int, first: int, second: int, amount: float) -> None:
    state = m.state[0]
    if state.logged < len(m.log):
        entry = m.log[state.logged]
        entry.time, entry.kind, entry.amount = state.now, kind, amount
        entry.first, entry.second = first, second
        state.logged += 1


@step
def note_chunk(m: Machine, kind: int, row: int, other: int) -> None:
    if len(m.log):
        for slot in range(m.cells.shape[1]):
            if m.cells[row, slot] > 0:
                note(m, t.SLOT, slot, m.cells[row, slot], 0.0)
        note(m, kind, row, other, 0.0)


@step
def holds(m: Machine, code: int, found: int, wanted: int) -> bool:
    if code <= t.IDENTICAL:
        return (found == wanted) != (code == t.UNEQUAL)
    gap = m.rows[found].number - m.rows[wanted].number  # NaN fails every test.
    if code == t.BELOW:
        return gap < 0
    if code == t.ABOVE:
        return gap > 0
    return gap <= 0 if code == t.AT_MOST else gap >= 0


@step
def column(m: Machine, slot: int) -> int:
    return slot if slot >= 0 else m.rows[m.registers[-slot]].column


@step
def fill(m: Machine, row: int, value: int) -> None:
    for slot in range(m.cells.shape[1]):
        m.cells[row, slot] = value


@step
def copy_chunk(m: Machine, source: int, target: int) -> None:
    for slot in range(m.cells.shape[1]):
        m.cells[target, slot] = m.cells[source, slot]
    m.rows[target].origin, m.rows[target].serial = m.rows[source].origin, m.rows[source].serial


@step
def contents(m: Machine, chunk: int) -> int:
    """The row with a chunk's slots: a buffer's, for as long as the chunk is in one."""
    for buffer in range(t.RETRIEVAL, t.GOAL + 1):
        if m.rows[buffer].name == chunk != t.NIL:
            return buffer
    return chunk


@step
def name_of(m: Machine, buffer: int) -> int:
    """The row by which slots and variables refer to a buffer's chunk."""
    state, held = m.state[0], m.rows[buffer]
    if not held.name:
        if state.top == len(m.rows):
            state.fault = t.CHUNK_CAP
            return state.top - 1
        held.name = state.top
        state.top += 1
        row = m.rows[held.name]
        row.origin, row.rank, row.in_memory = held.origin, held.rank, 0
        if held.is_variable and held.origin:
            row.rank = m.rows[held.origin].rank + 1  # ACT-R calls a copy of FACT FACT-0.
        note(m, t.NAMED, held.name, buffer, 0.0)
    return held.name


@step
def vacate(m: Machine, buffer: int) -> None:
    held = m.rows[buffer]
    if held.name:
        copy_chunk(m, buffer, held.name)
    held.name = 0
    held.status &= t.BUSY | t.ERROR
    fill(m, buffer, t.NIL)


@step
def clear(m: Machine, buffer: int) -> None:
    """Send the buffer's chunk to memory, where it merges with one that has the same contents."""
    state, held = m.state[0], m.rows[buffer]
    note(m, t.CLEARED, buffer, 0, 0.0)
    if held.status & t.FULL:
        twin = _twin(m, buffer)
        if twin:
            note(m, t.MERGED, buffer, twin, 0.0)
            if held.name:
                _rename(m, held.name, twin)
                held.name = 0
        else:
            row = name_of(m, buffer)
            if not state.fault:
                m.rows[row].in_memory = 1
                m.made[state.made] = row
                state.made += 1
                note_chunk(m, t.STORED, buffer, row)
    vacate(m, buffer)


@step
def _twin(m: Machine, buffer: int) -> int:
    state, origin = m.state[0], m.rows[buffer].origin
    if m.rows[origin].in_memory and alike(m, origin, buffer):
        return origin
    rarest = t.NIL
    for slot in range(m.cells.shape[1]):
        rarest = rarer(m, rarest, m.cells[buffer, slot])
    for place in range(memory_size(m, rarest)):
        chunk = memory_chunk(m, rarest, place)
        state.work += 1
        if chunk != t.GOAL and alike(m, chunk, buffer):
            return chunk
    return t.NIL


@step
def rarer(m: Machine, one: int, other: int) -> int:
    a, b = m.rows[one], m.rows[other]
    return other if b.holders_end - b.holders < a.holders_end - a.holders else one


@step
def memory_size(m: Machine, value: int) -> int:
    """How many chunks may hold a value: those of the file that do, and all made since."""
    return m.rows[value].holders_end - m.rows[value].holders + m.state[0].made


@step
def memory_chunk(m: Machine, value: int, place: int) -> int:
    beyond = m.rows[value].holders + place - m.rows[value].holders_end
    return m.made[beyond] if beyond >= 0 else m.lists[m.rows[value].holders + place]


@step
def alike(m: Machine, one: int, other: int) -> bool:
    slot = 0
    while slot < m.cells.shape[1] and m.cells[one, slot] == m.cells[other, slot]:
        slot += 1
    return slot == m.cells.shape[1]


@step
def _rename(m: Machine, old: int, new: int) -> None:
    """After a merge, whatever referred to the buffer's copy refers to the chunk in memory."""
    state = m.state[0]
    for at in range(t.RETRIEVAL - t.PENDING - 1, state.top - state.first_made):
        row = state.first_made + at if at >= 0 else t.PENDING + 1 + at
        state.work += 1
        for slot in range(m.cells.shape[1]):
            if m.cells[row, slot] == old:
                m.cells[row, slot] = new
    for register in range(m.rules[state.rule].variables, m.rules[state.rule].variables_end):
        if m.registers[register] == old:
            m.registers[register] = new
    if old == state.top - 1:
        state.top = old
