"""The words of the theory: level, skill, link and zone."""

from enum import IntEnum
from typing import NamedTuple

LEVEL_NAMES = {
    1: "Remember",
    2: "Understand",
    3: "Apply",
    4: "Analyze",
    5: "Evaluate",
    6: "Create",
}
UNDERSTAND = 2


class Skill(NamedTuple):
    """A concept at a Bloom level."""

    concept: str
    level: int = UNDERSTAND

    def __str__(self) -> str:
        return f"{self.concept} ({LEVEL_NAMES[self.level]})"


class Link(NamedTuple):
    """Understanding `prerequisite` is a condition of knowing `concept` at `level`."""

    prerequisite: str
    concept: str
    level: int = UNDERSTAND


class Zone(IntEnum):
    """Where a skill stands for one student. Stored results hold these numbers."""

    NONE = 0
    VKS = 1
    VNS = 2
    DKS = 3
    DNS = 4
    PKS = 5
    PNS = 6
    MIXED = 7

    @property
    def words(self) -> str:
        return _ZONE_WORDS[self]


_ZONE_WORDS = {
    Zone.NONE: "No evidence",
    Zone.VKS: "Verified",
    Zone.VNS: "Verified gap",
    Zone.DKS: "Derived",
    Zone.DNS: "Suspected gap",
    Zone.PKS: "Ready to learn",
    Zone.PNS: "Not ready",
    Zone.MIXED: "Mixed evidence",
}


def name_key(name: str) -> str:
    """What two spellings of one concept's or question's name have in common."""
    return " ".join(name.split()).casefold()
