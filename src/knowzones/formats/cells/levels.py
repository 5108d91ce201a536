"""Bloom levels, by number or by name, in the revised taxonomy or the original one."""

import re
from contextlib import suppress

from knowzones.engine.zones.vocabulary import UNDERSTAND
from knowzones.formats.cells.numbers import is_blank, parse_number

# The revision swapped the top two levels, so the old names go by meaning and not by rank.
NAMES = {
    1: "remember remembering knowledge",
    2: "understand understanding comprehension",
    3: "apply applying application",
    4: "analyze analyse analyzing analysing analysis",
    5: "evaluate evaluating evaluation",
    6: "create creating synthesis",
}
LEVELS = {word: level for level, words in NAMES.items() for word in [str(level), *words.split()]}


def parse_level(text: str) -> int:
    """3, L3, Level 3, Apply, Application or "3 - Apply". A blank is Understand."""
    if is_blank(text):
        return UNDERSTAND
    with suppress(ValueError):
        text = f"{parse_number(text):g}"
    bare = re.sub(r"^(level|l)\s*(?=\d)", "", text.casefold())
    levels = {LEVELS.get(word, 0) for word in re.split(r"(?<=\w)[\s:.()–-]+", bare) if word}
    if len(levels) != 1 or 0 in levels:
        raise ValueError("is not a Bloom level. Write 1 to 6, or a name such as Apply")
    return levels.pop()
