"""Kernel: choosing a chunk from memory. A = B + spreading + mismatch + noise."""

import math

import numpy as np

from knowzones.engine.actr import tables as t
from knowzones.engine.actr.buffers import holds, memory_chunk, memory_size, note, rarer
from knowzones.engine.actr.chance import noise, wins_tie
from knowzones.engine.actr.jit import step
from knowzones.engine.actr.tables import Machine

_PERMANENT = 0  # The occasion of noise that is drawn once for each chunk.
_pair_key = step(t.pair_key)


@step
def milliseconds(seconds: float) -> int:
    return int(np.rint(seconds * 1000))


@step
def start_retrieval(m: Machine, size: int) -> None:
    """Decide the result of the first `size` tests in `m.request`, and when it will be known."""
    state, numbers = m.state[0], m.numbers
    subsymbolic = numbers[t.ESC] > 0
    penalty, threshold, recency = numbers[t.MP], numbers[t.RT], t.RESET
    for at in range(size):
        code, value = m.request[at].code, m.request[at].operand
        if code == t.MP_VALUE:
            penalty = m.rows[value].number
        elif code == t.RT_VALUE and not math.isnan(m.rows[value].number):
            threshold = m.rows[value].number
        elif code == t.RECENCY:
            recency = value
            if value == t.RESET:
                state.finsts = 0
    partial = subsymbolic and not math.isnan(penalty)
    rarest = t.NIL
    for at in range(size):
        if m.request[at].code == t.IDENTICAL or (m.request[at].code == t.EQUAL and not partial):
            rarest = rarer(m, rarest, m.request[at].operand)

    note(m, t.SEARCHING, 0, 0, 0.0)
    sources = _gather_sources(m) if subsymbolic and not math.isnan(numbers[t.MAS]) else 0
    state.draws += 1
    best, highest, tied = t.NIL, np.float32(-np.inf), 0
    for place in range(memory_size(m, rarest)):
        chunk = memory_chunk(m, rarest, place)
        state.work += 1
        if not _is_candidate(m, chunk, size, partial):
            continue
        if recency != t.RESET and is_recent(m, chunk) != (recency == t.TRUE):
            continue
        activation = np.float32(0)
        if subsymbolic:
            state.work += 4 + sources
            activation = _base_level(m, chunk) + _spreading(m, chunk, sources)
            if partial:
                activation += _mismatch(m, chunk, size, penalty)
            if numbers[t.ANS] > 0:
                activation += noise(numbers[t.ANS], state.stream, state.draws, chunk)
            if numbers[t.PAS] > 0:
                activation += noise(numbers[t.PAS], state.stream, _PERMANENT, m.rows[chunk].serial)
        note(m, t.CANDIDATE, chunk, 0, float(activation))
        if activation > highest:
            best, highest, tied = chunk, activation, 1
        elif activation == highest:
            tied += 1
            if numbers[t.ER] > 0:
                best = chunk if wins_tie(tied, state.stream, state.draws, chunk) else best
            elif m.rows[chunk].rank < m.rows[best].rank:
                best = chunk

    latency = 0
    if subsymbolic:
        if highest < np.float32(threshold):
            best, highest = t.NIL, np.float32(threshold)
        slowness = np.exp(min(np.float32(-numbers[t.LE]) * highest, np.float32(40)))
        latency = int(min(np.rint(np.float32(milliseconds(numbers[t.LF])) * slowness), 2.0**60))
    note(m, t.CHOSEN, best, 0, threshold)
    state.retrieved, state.retrieval_due = best, state.now + latency
    m.rows[t.RETRIEVAL].status = m.rows[t.RETRIEVAL].status & ~t.ERROR | t.BUSY


@step
def _is_candidate(m: Machine, chunk: int, size: int, partial: bool) -> bool:
    for at in range(size):
        test = m.request[at]
        if test.code > t.AT_LEAST:
            continue
        found = m.cells[chunk, test.slot]
        if partial and test.code <= t.UNEQUAL and test.operand != t.NIL:
            if test.code == t.EQUAL and found == t.NIL:
                return False
        elif not holds(m, test.code, found, test.operand):
            return False
    return chunk != t.GOAL or m.rows[t.GOAL].status & t.FULL != 0


@step
def _base_level(m: Machine, chunk: int) -> np.float32:
    own = m.numbers[m.state[0].base_levels + m.rows[chunk].origin]
    return np.float32(m.numbers[t.BLC] if math.isnan(own) else own)


@step
def _gather_sources(m: Machine) -> int:
    """Each buffer shares its activation equally among the chunks in its slots."""
    count = 0
    for buffer in range(t.RETRIEVAL, t.GOAL + 1):
        activation, first = m.numbers[t.SOURCE_ACTIVATIONS + buffer - t.RETRIEVAL], count
        for slot in range(m.cells.shape[1] if activation else 0):
            source = m.cells[buffer, slot]
            row = m.rows[source]
            if row.is_chunk:
                fan = 1 + _times_held(m, source)
                if row.origin != source and not row.in_memory and m.rows[row.origin].in_memory:
                    fan += m.rows[row.origin].fan
                m.sources[count, 0], m.sources[count, 2] = source, fan
                count += 1
        for at in range(first, count):
            m.sources[at, 1] = activation / (count - first)
    return count


@step
def _times_held(m: Machine, value: int) -> int:
    count = m.rows[value].fan
    for place in range(m.state[0].made):
        count += _slots_holding(m, m.made[place], value)
    m.state[0].work += m.state[0].made
    return count


@step
def _slots_holding(m: Machine, chunk: int, value: int) -> int:
    count = 0
    for slot in range(m.cells.shape[1]):
        count += m.cells[chunk, slot] == value
    return count


@step
def _spreading(m: Machine, chunk: int, sources: int) -> np.float32:
    """The sum of Wj Sji, where Sji = :mas - ln(fan of j / links from j to i) unless it was set."""
    total = np.float32(0)
    for at in range(sources):
        source = int(m.sources[at, 0])
        strength = _pair_value(m, t.SJI, source, m.rows[chunk].origin)
        if math.isnan(strength):
            links = _slots_holding(m, chunk, source) + (chunk == source)
            if not links:
                continue
            strength = m.numbers[t.MAS] - math.log(m.sources[at, 2] / links)
            if strength < 0 and not m.numbers[t.NSJI] > 0:
                continue
        note(m, t.SPREAD, source, chunk, m.sources[at, 1] * strength)
        total += np.float32(m.sources[at, 1] * strength)
    return total


@step
def _mismatch(m: Machine, chunk: int, size: int, penalty: float) -> np.float32:
    total = np.float32(0)
    same, different = m.numbers[t.MS], m.numbers[t.MD]
    for at in range(size):
        test = m.request[at]
        if test.code <= t.UNEQUAL:
            found = m.cells[chunk, test.slot]
            one, other = m.rows[found].origin, m.rows[test.operand].origin
            similarity = _pair_value(m, t.SIMILARITY, min(one, other), max(one, other))
            if math.isnan(similarity):
                similarity = same if found == test.operand else different
            if test.code == t.EQUAL:
                total += np.float32(penalty * similarity)
            elif similarity == same:
                total += np.float32(penalty * different)
    return total


@step
def _pair_value(m: Machine, kind: int, first: int, second: int) -> float:
    key, low, high = _pair_key(kind, first, second), 0, len(m.pairs)
    while low < high:
        middle = (low + high) >> 1
        if m.pairs[middle] == key:
            return m.numbers[m.state[0].pair_values + middle]
        if m.pairs[middle] < key:
            low = middle + 1
        else:
            high = middle
    return math.nan


@step
def is_recent(m: Machine, chunk: int) -> bool:
    state = m.state[0]
    for at in range(state.finsts):
        if m.finsts[at, 0] == chunk:
            return state.now - m.finsts[at, 1] <= milliseconds(m.numbers[t.FINST_SPAN])
    return False


@step
def mark_recent(m: Machine, chunk: int) -> None:
    state, kept = m.state[0], 0
    m.finsts[state.finsts, 0], m.finsts[state.finsts, 1] = chunk, state.now
    surplus = state.finsts + 1 - int(m.numbers[t.FINSTS])
    for at in range(state.finsts):
        surplus -= m.finsts[at, 0] == chunk
    for at in range(state.finsts + 1):
        if at < state.finsts and m.finsts[at, 0] == chunk:
            continue
        surplus -= 1
        if surplus < 0:
            m.finsts[kept, 0], m.finsts[kept, 1] = m.finsts[at, 0], m.finsts[at, 1]
            kept += 1
    state.finsts = kept
