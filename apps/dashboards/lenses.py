"""The class dashboard's views, each a few zones with a known side and a not-known side."""

from typing import NamedTuple

from knowzones.engine.zones.claims import GAPS, KNOWN, READING_ORDER
from knowzones.engine.zones.vocabulary import Zone


class Side(NamedTuple):
    words: str
    zones: tuple[Zone, ...]


class Lens(NamedTuple):
    key: str
    words: str
    code: str
    about: str
    zones: tuple[Zone, ...]
    known: Side
    not_known: Side


def _pair(known: Zone, not_known: Zone, about: str, *between: Zone) -> Lens:
    sides = (Side(zone.words, (zone,)) for zone in (known, not_known))
    zones = (known, *between, not_known)
    return Lens(known.name.lower(), known.words, known.name, about, zones, *sides)


LENSES = {
    lens.key: lens
    for lens in (
        Lens(
            "all",
            "All zones",
            "",
            "“Known” is verified or derived. “Gap” is a verified or suspected gap.",
            READING_ORDER,
            Side("Known", KNOWN),
            Side("Gap", GAPS),
        ),
        _pair(Zone.VKS, Zone.VNS, "What students' own answers show.", Zone.MIXED),
        _pair(Zone.DKS, Zone.DNS, "What the answers imply through prerequisite links."),
        _pair(Zone.PKS, Zone.PNS, "What each student has the prerequisites to learn next."),
    )
}


class Measure(NamedTuple):
    """What the class's map is coloured by."""

    key: str
    words: str
    code: str
    zones: tuple[Zone, ...]


MEASURES = {
    measure.key: measure
    for measure in (
        Measure("gap", "Gap", "", GAPS),
        Measure("known", "Known", "", KNOWN),
        *(Measure(e.key, e.words, e.code, e.known.zones) for e in LENSES.values() if e.code),
    )
}
