"""Yes and no, as people and spreadsheets write them."""

from contextlib import suppress

from knowzones.formats.cells.numbers import is_blank, parse_number

WORDS = dict.fromkeys(("yes", "y", "true", "t", "✓", "✔"), True)
WORDS |= dict.fromkeys(("no", "n", "false", "f", "✗", "✘"), False)


def parse_yes_no(text: str) -> bool | None:
    if is_blank(text):
        return None
    if text.casefold() in WORDS:
        return WORDS[text.casefold()]
    with suppress(ValueError):
        if (number := parse_number(text)) in (0, 1):
            return number == 1
    raise ValueError("is neither yes nor no. Write 1 or 0, or yes or no")


def parse_tick(text: str) -> bool:
    """A cell of a grid, where an x is a tick and a blank is none."""
    return text.casefold() == "x" or bool(parse_yes_no(text))
