"""Numbers and zones as the dashboards show them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from numpy.typing import ArrayLike, NDArray

from knowzones.engine.zones.claims import MEANINGS
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Skill, Zone


class Label(NamedTuple):
    words: str
    code: str  # Empty where the theory has no abbreviation.
    css: str
    meaning: str


LABELS = {
    zone: Label(
        zone.words,
        "" if zone in (Zone.NONE, Zone.MIXED) else zone.name,
        f"zone-{zone.name.lower()}",
        MEANINGS[zone],
    )
    for zone in Zone
}


def share(part: int | np.integer, whole: int | np.integer) -> str:
    """A percentage that is 0 only for none and 100 only for all."""
    if not whole:
        return "–"
    if part in (0, whole):
        return f"{part / whole:.0%}"
    return f"{min(max(part / whole, 0.01), 0.99):.0%}"


def percents(probabilities: ArrayLike) -> NDArray[np.int64]:
    """Whole percentages from 1 to 99: no exam makes anything certain."""
    return np.rint(np.multiply(probabilities, 100)).clip(1, 99).astype(np.int64)


def percent(probability: float | None) -> str:
    return "" if probability is None else f"{percents(probability)}%"


def bar(counts: NDArray[np.int64], zones: tuple[Zone, ...]) -> SafeString:
    """The share of each of `zones` side by side. The figures stand beside it, so it is mute."""
    parts, start = [], 0
    for zone in zones:
        if count := int(counts[zone]):
            parts.append(
                f'<rect class="{LABELS[zone].css}" x="{start}" width="{count}" height="1"/>'
            )
            start += count
    return SafeString(
        f'<svg class="zone-bar" viewBox="0 0 {counts.sum() or 1} 1" preserveAspectRatio="none" '
        f'aria-hidden="true">{"".join(parts)}</svg>'
    )


def address_of(skill: Skill) -> str:
    """The query that opens a skill on a student's page. It holds from one run to the next."""
    return "?" + urlencode({"concept": skill.concept, "level": str(skill.level)})


def skill_at(query: Mapping[str, object]) -> Skill | None:
    """The skill that `address_of` named."""
    level = {str(level): level for level in LEVEL_NAMES}.get(str(query.get("level")))
    return Skill(str(query.get("concept", "")), level) if level else None
