"""Kernel: the cycle of matching, choosing and firing productions, on a clock of milliseconds."""

import math

import numpy as np
from numba import njit

from knowzones.engine.actr import tables as t
from knowzones.engine.actr.buffers import (
    alike,
    clear,
    column,
    contents,
    copy_chunk,
    fill,
    holds,
    name_of,
    note,
    note_chunk,
    vacate,
)
from knowzones.engine.actr.chance import NOISE_REACH, noise, scramble, wins_tie
from knowzones.engine.actr.jit import KERNEL, step
from knowzones.engine.actr.retrieval import is_recent, mark_recent, milliseconds, start_retrieval
from knowzones.engine.actr.tables import Machine

NEVER = 1 << 62
NO_RULE = NO_REQUEST = -1


@njit(cache=True, **KERNEL)
def run_block(
    m: Machine,
    key: int,
    first: int,
    runs: int,
    patience: int,
    watched: np.ndarray,
    totals: np.ndarray,
) -> tuple[int, int, int]:
    """Sum runs into a row of `totals` for each distinct ending and set of `watched` cells.

    Returns the rows used, the work done, and the part of it that went on runs that hit a cap.
    It stops early when that part passes `patience`.
    """
    state = m.state[0]
    used = work = wasted = 0
    for run in range(first, first + runs):
        state.stream = scramble(np.uint64(key), run)
        ending = _run(m)
        work += state.work
        totals[used, t.ENDING] = ending
        for at in range(len(watched)):
            value = m.cells[watched[at, 0], watched[at, 1]] if ending == t.ENDED else t.NIL
            if value >= state.first_made:
                value = m.rows[value].origin if m.rows[value].origin else t.NEW_CHUNK
            totals[used, t.ANSWERS + at] = value
        row = _first_alike(totals, used)
        if row == used:
            used += 1
            for at in range(t.COUNT, t.ANSWERS):
                totals[row, at] = 0
        totals[row, t.COUNT] += 1
        totals[row, t.TOTAL] += state.now
        totals[row, t.SQUARES_HIGH] += state.now * state.now >> t.LOW_BITS
        totals[row, t.SQUARES_LOW] += state.now * state.now & (1 << t.LOW_BITS) - 1
        if ending != t.ENDED:
            wasted += state.work
            if wasted > patience or ending == t.BAD_SLOT:
                break
    return used, work, wasted


@step
def _first_alike(totals: np.ndarray, last: int) -> int:
    for row in range(last):
        same = totals[row, t.ENDING] == totals[last, t.ENDING]
        for at in range(t.ANSWERS, totals.shape[1]):
            same &= totals[row, at] == totals[last, at]
        if same:
            return row
    return last


@njit(inline="always", **KERNEL)  # Or all that it calls would be optimised once more.
def _run(m: Machine) -> int:
    state = m.state[0]
    _reset(m)
    steps, rule, firing_due, stopping = 0, NO_RULE, NEVER, False
    request = NO_REQUEST
    while True:
        # A retrieval starts last in its millisecond, so it feels a chunk that has just arrived.
        if request != NO_REQUEST and state.imaginal_due > state.now:
            start_retrieval(m, request)
            request = NO_REQUEST
        if rule == NO_RULE and min(state.retrieval_due, state.imaginal_due) > state.now:
            if stopping:
                note(m, t.STOPPED, 0, 0, 0.0)
                return t.ENDED
            rule = _resolve_conflict(m)
            if rule != NO_RULE:
                own = m.numbers[m.rules[rule].numbers + t.AT]
                firing_due = state.now + milliseconds(m.numbers[t.DAT] if math.isnan(own) else own)
                state.rule = rule
        due = min(firing_due, state.retrieval_due, state.imaginal_due)
        if state.fault:
            return state.fault
        if due == NEVER:
            return t.ENDED
        if due > state.max_time:
            state.now = state.max_time
            return t.TIME_CAP
        state.now = due
        # Within a millisecond a production fires after a retrieval's result and after an imaginal
        # modification, and before a new imaginal chunk arrives.
        modifying = due == state.imaginal_due and not state.imaginal_adds
        if due == firing_due and due != state.retrieval_due and not modifying:
            if steps == state.max_steps:
                return t.STEP_CAP
            steps += 1
            request = _fire(m, rule)
            if state.fault:
                return state.fault
            stopping = m.rules[rule].stops != 0
            rule, firing_due = NO_RULE, NEVER
        else:
            _deliver(m, t.RETRIEVAL if due == state.retrieval_due else t.IMAGINAL)


@step
def _reset(m: Machine) -> None:
    state = m.state[0]
    state.now = state.draws = state.work = state.finsts = state.fault = state.logged = 0
    state.retrieval_due = state.imaginal_due = state.imaginal_modified = NEVER
    state.top = state.serial = state.first_made
    # In ACT-R 5 the goal is in memory while it is being worked on.
    m.made[0], state.made = t.GOAL, state.version == 5
    for buffer in range(t.RETRIEVAL, t.GOAL + 1):
        held = m.rows[buffer]
        held.name = held.status = 0
        copy_chunk(m, held.start, buffer)
        if held.start:
            held.status = t.FULL | (t.UNREQUESTED if buffer == t.GOAL else t.REQUESTED)
            note_chunk(m, t.PLACED, buffer, held.origin)
    state.retrieved = m.rows[t.RETRIEVAL].start


@step
def _resolve_conflict(m: Machine) -> int:
    state, numbers = m.state[0], m.numbers
    note(m, t.RESOLVING, 0, 0, 0.0)
    state.draws += 1
    s = numbers[t.EGS] if numbers[t.ESC] > 0 else 0.0
    threshold = np.float32(-np.inf if math.isnan(numbers[t.UT]) else numbers[t.UT])
    key = m.rows[m.cells[t.GOAL, state.key_slot]]
    state.work += 8 + key.agenda_end - key.agenda
    best, highest, tied = NO_RULE, np.float32(-np.inf), 0
    for place in range(key.agenda, key.agenda_end):
        rule = m.lists[place]
        if not _matches(m, rule):
            continue
        utility = _utility(m, rule)
        unopposed = best == NO_RULE and place == key.agenda_end - 1
        if s > 0 and not (unopposed and utility - NOISE_REACH * s > threshold and not len(m.log)):
            utility += noise(s, state.stream, state.draws, rule)
        note(m, t.MATCHED, rule, 0, float(utility))
        if utility > highest:
            best, highest, tied = rule, utility, 1
        elif utility == highest:
            tied += 1
            if not numbers[t.ER] > 0 or wins_tie(tied, state.stream, state.draws, rule):
                best = rule
    if highest < threshold:
        best = NO_RULE
    note(m, t.SELECTED, best, 0, float(threshold))
    return best


@step
def _utility(m: Machine, rule: int) -> np.float32:
    numbers, own = m.numbers, m.rules[rule].numbers
    if m.state[0].version > 5:
        return np.float32(numbers[t.IU] if math.isnan(numbers[own + t.U]) else numbers[own + t.U])
    if numbers[t.ESC] > 0:
        return np.float32(numbers[own + t.P] * numbers[t.G] - numbers[own + t.C])
    return np.float32(numbers[own + t.VALUE])


@step
def _matches(m: Machine, rule: int) -> bool:
    for at in range(m.rules[rule].tests, m.rules[rule].tests_end):
        test = m.operations[at]
        if test.code <= t.AT_LEAST:
            found = m.cells[test.buffer, column(m, test.slot)]
            if not holds(m, test.code, found, m.registers[test.operand]):
                return False
        elif test.code == t.BIND:
            found = m.cells[test.buffer, column(m, test.slot)]
            if found == t.NIL:
                return False
            m.registers[test.operand] = found
        elif test.code == t.QUERY:
            status = m.rows[test.buffer].status
            if test.slot >= t.RECENT and status & t.FULL and _is_as_retrieved(m):
                status |= t.RECENT if is_recent(m, m.state[0].retrieved) else t.NOT_RECENT
            if (status & test.slot != 0) != test.operand:
                return False
        else:
            m.registers[test.operand] = name_of(m, test.buffer)
    return True


@step
def _is_as_retrieved(m: Machine) -> bool:
    return alike(m, t.RETRIEVAL, m.state[0].retrieved)


@step
def _fire(m: Machine, rule: int) -> int:
    """Carry out a production's actions. Returns the size of its retrieval request."""
    state, request = m.state[0], NO_REQUEST
    if len(m.log):
        for register in range(m.rules[rule].variables, m.rules[rule].variables_end):
            note(m, t.BOUND, register, m.registers[register], 0.0)
        note(m, t.FIRED, rule, 0, 0.0)
    for at in range(m.rules[rule].actions, m.rules[rule].actions_end):
        action = m.actions[at]
        # Widened, or each step that takes a buffer would be compiled for both widths.
        kind, buffer = action.kind, action.buffer + 0
        source = contents(m, m.registers[action.source])
        if kind == t.CLEAR:
            clear(m, buffer)
            continue
        if kind == t.ERASE:
            note(m, t.CLEARED, buffer, 0, 0.0)
            vacate(m, buffer)
            continue
        if kind == t.RETRIEVE:
            request = _word_request(m, at, source)
            continue

        target, held = buffer, m.rows[buffer]
        if kind in (t.IMAGINE, t.MODIFY_SLOWLY):
            # The module is free only at the end of the millisecond in which it modifies a chunk.
            if held.status & t.BUSY or state.imaginal_modified == state.now:
                note(m, t.JAMMED, 0, 0, 0.0)
                continue
            note(m, t.IMAGINING, kind, 0, 0.0)
            held.status |= t.BUSY
            state.imaginal_due = state.now + milliseconds(m.numbers[t.IMAGINAL_DELAY])
            target, state.imaginal_adds = t.PENDING, kind == t.IMAGINE
            fill(m, t.PENDING, t.UNCHANGED)
        elif kind in (t.OVERWRITE, t.SET_GOAL):
            if source != buffer:
                vacate(m, buffer)
                _start_chunk(m, buffer)
            if kind == t.OVERWRITE:
                held.status = held.status & ~t.REQUESTED | t.UNREQUESTED
            if kind == t.OVERWRITE and source:
                held.origin, held.serial = m.rows[source].origin, m.rows[source].serial
        elif not held.status & t.FULL:
            continue
        for slot in range(m.cells.shape[1] if source else 0):
            if m.cells[source, slot]:
                m.cells[target, slot] = m.cells[source, slot]
        for change in range(action.slots, action.slots_end):
            m.cells[target, _slot_of(m, at, change)] = m.registers[m.operations[change].operand]
        if target == buffer:
            replaced = kind in (t.OVERWRITE, t.SET_GOAL)
            note_chunk(m, t.PLACED if replaced else t.MODIFIED, buffer, held.origin)
    return request


@step
def _slot_of(m: Machine, action_at: int, operation: int) -> int:
    """The slot that an action sets or asks for. A variable can name none, or one that is taken."""
    action, slot = m.actions[action_at], m.operations[operation].slot
    if slot < 0:
        slot, times = column(m, slot), 0
        for other in range(action.slots, action.slots_end):
            times += column(m, m.operations[other].slot) == slot
        if slot == m.cells.shape[1] - 1 or (times > 1 and action.kind != t.RETRIEVE):
            m.state[0].fault = t.BAD_SLOT
    return slot


@step
def _start_chunk(m: Machine, buffer: int) -> None:
    state, held = m.state[0], m.rows[buffer]
    held.origin, held.serial = t.NIL, state.serial
    held.status |= t.FULL | t.REQUESTED
    state.serial += 1


@step
def _word_request(m: Machine, action_at: int, source: int) -> int:
    """Fill `m.request` with an action's tests, their variables replaced. Returns how many."""
    action, size = m.actions[action_at], 0
    for slot in range(m.cells.shape[1] if source else 0):
        if m.cells[source, slot]:
            test = m.request[size]
            test.code, test.slot, test.operand = t.EQUAL, slot, m.cells[source, slot]
            size += 1
    for at in range(action.slots, action.slots_end):
        test, written = m.request[size], m.operations[at]
        test.code, test.slot = written.code, _slot_of(m, action_at, at)
        test.operand = m.registers[written.operand]
        size += 1
    return size


@step
def _deliver(m: Machine, buffer: int) -> None:
    """A module has finished the work that it was asked for."""
    state, held = m.state[0], m.rows[buffer]
    held.status &= ~t.BUSY
    if buffer == t.RETRIEVAL:
        state.retrieval_due, arrives = NEVER, state.retrieved != t.NIL
        note(m, t.RETRIEVED, state.retrieved, 0, 0.0)
    else:
        state.imaginal_due, arrives = NEVER, state.imaginal_adds != 0
        state.imaginal_modified = NEVER if arrives else state.now
    if arrives and held.status & t.FULL:
        clear(m, buffer)

    if buffer == t.IMAGINAL:
        if arrives:
            _start_chunk(m, buffer)
        if held.status & t.FULL:
            for slot in range(m.cells.shape[1]):
                if m.cells[t.PENDING, slot] != t.UNCHANGED:
                    m.cells[buffer, slot] = m.cells[t.PENDING, slot]
            note_chunk(m, t.PLACED if arrives else t.MODIFIED, buffer, held.origin)
    elif arrives:
        copy_chunk(m, state.retrieved, buffer)
        held.status = t.FULL | t.REQUESTED
        mark_recent(m, state.retrieved)
        note_chunk(m, t.PLACED, buffer, state.retrieved)
    else:
        held.status |= t.ERROR | t.FAILURE | t.REQUESTED
