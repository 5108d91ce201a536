"""Where in a file a cycle of prerequisites is closed."""

from collections.abc import Sequence
from itertools import pairwise

from knowzones.engine.zones.graph import find_cycle
from knowzones.engine.zones.vocabulary import UNDERSTAND, name_key
from knowzones.formats.reading import Reading
from knowzones.phrases import listed


def rows_in_cycle(reading: Reading, cycle: Sequence[str]) -> list[int]:
    steps = set(pairwise(map(name_key, cycle)))
    return sorted(
        row
        for (prerequisite, concept, level), row in reading.links
        if row and level <= UNDERSTAND and (name_key(prerequisite), name_key(concept)) in steps
    )


def refuse_cycle(reading: Reading) -> None:
    """For callers that cannot ask which link to drop."""
    if cycle := find_cycle(link for link, _ in reading.links):
        rows = rows_in_cycle(reading, cycle)
        where = f" (rows {listed(list(map(str, rows)))})" if len(rows) > 1 else ""
        cause = f"this link closes a cycle: {' → '.join(cycle)}{where}"
        raise reading.error_at(
            max(rows, default=0), f"{cause}. A concept cannot be its own prerequisite"
        )
