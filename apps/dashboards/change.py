"""How the class moved from one exam to the next."""

from typing import NamedTuple

from django.utils.safestring import SafeString

from knowzones.engine.zones.claims import GAPS, KNOWN, READING_ORDER
from knowzones.engine.zones.history import Stage
from knowzones.engine.zones.vocabulary import Skill

from .classroom import Classroom
from .figures import bar, share


class Summary(NamedTuple):
    stage: Stage
    bar: SafeString
    known: str
    gaps: str
    closed: int
    opened: int


class Move(NamedTuple):
    skill: Skill
    url: str
    known: tuple[str, str]  # Before and after.
    gaps: tuple[str, str]
    closed: int
    opened: int


def summaries_of(room: Classroom) -> list[Summary]:
    summaries = []
    for stage in room.result.history:
        counts = stage.counts.sum(axis=0)
        known, gaps = (share(counts[list(side)].sum(), counts.sum()) for side in (KNOWN, GAPS))
        moved = int(stage.closed.sum()), int(stage.opened.sum())
        summaries.append(Summary(stage, bar(counts, READING_ORDER), known, gaps, *moved))
    return summaries


def moves_between(room: Classroom, before: Stage, after: Stage) -> list[Move]:
    """The skills that changed, those on which most students changed sides first."""
    known, gaps = (
        [stage.counts[:, side].sum(axis=1).tolist() for stage in (before, after)]
        for side in (KNOWN, GAPS)
    )

    def shares(counts: list[list[int]], n: int) -> tuple[str, str]:
        # Where nobody is on either side, "0% known" would read as a finding.
        first, second = (
            share(counts[at][n], stage.students * bool(known[at][n] or gaps[at][n]))
            for at, stage in enumerate((before, after))
        )
        return first, second

    moves = [
        Move(
            room.graph.skills[n],
            room.skill_url(room.graph.skills[n]),
            shares(known, n),
            shares(gaps, n),
            int(after.closed[n]),
            int(after.opened[n]),
        )
        for n in room.taught
    ]
    changed = (m for m in moves if m.closed or m.opened or len({*m.known}) + len({*m.gaps}) > 2)
    return sorted(changed, key=lambda move: -move.closed - move.opened)
