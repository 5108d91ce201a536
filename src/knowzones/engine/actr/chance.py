"""Noise. A draw is a hash of its run, its occasion and its subject, with no state to carry.

So a run's result is the same on any thread, a draw that cannot matter is skipped, and a small
change of a parameter leaves the other draws as they were, which keeps a fit's surface smooth.
"""

import numpy as np

from knowzones.engine.actr.jit import step

NOISE_REACH = 9.2103  # ln(9999), the furthest that noise goes, in units of its s.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


@step
def scramble(key: np.uint64, position: int) -> np.uint64:
    """The output of the SplitMix64 generator at a position after the seed `key`."""
    x = key + np.uint64(position) * _GOLDEN
    x = (x ^ (x >> np.uint64(30))) * _FIRST
    x = (x ^ (x >> np.uint64(27))) * _SECOND
    return x ^ (x >> np.uint64(31))


@step
def uniform(stream: np.uint64, occasion: int, subject: int) -> np.float32:
    bits = scramble(stream, (occasion << 32) + subject) >> np.uint64(40)
    return np.float32(np.int64(bits)) * np.float32(2.0**-24)


@step
def noise(s: float, stream: np.uint64, occasion: int, subject: int) -> np.float32:
    """s ln((1 - p) / p), with p uniform and clamped to [0.0001, 0.9999], in single precision."""
    p = min(max(uniform(stream, occasion, subject), np.float32(0.0001)), np.float32(0.9999))
    return np.float32(s) * np.log((np.float32(1) - p) / p)


@step
def wins_tie(tied: int, stream: np.uint64, occasion: int, subject: int) -> bool:
    """True one time in `tied`, which leaves each of the rivals so far equally likely."""
    return bool(uniform(stream, occasion, subject + (1 << 31)) * tied < 1)
