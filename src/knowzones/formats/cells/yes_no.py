"""Yes and no, as people and spreadsheets write them."""

from knowzones.formats.cells.numbers import is_blank

YES = {"1", "1.0", "1,0", "1.00", "1,00", "yes", "y", "true", "t", "✓", "✔"}
NO = {"0", "0.0", "0,0", "0.00", "0,00", "no", "n", "false", "f", "✗", "✘"}


def parse_tick(text: str) -> bool:
    """A cell of a grid, where an x is a tick and a blank is none."""
    return text.casefold() == "x" or bool(parse_yes_no(text))


def parse_yes_no(text: str) -> bool | None:
    if is_blank(text):
        return None
    if text.casefold() not in YES | NO:
        raise ValueError("is neither yes nor no. Write 1 or 0, or yes or no")
    return text.casefold() in YES
