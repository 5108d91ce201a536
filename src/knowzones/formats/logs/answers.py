"""What the cells for `correct` and `help` mean."""

from contextlib import suppress

from knowzones.engine.tracing.log import UNOBSERVED
from knowzones.formats.cells.numbers import parse_number
from knowzones.formats.cells.yes_no import parse_yes_no
from knowzones.formats.logs.columns import is_missing

# DataShop's words. A request for a hint in place of an answer is a wrong answer there.
OUTCOMES = {"correct": 1, "right": 1, "incorrect": 0, "wrong": 0, "hint": 0}
OUTCOMES |= {"study": UNOBSERVED, "unknown": UNOBSERVED}


def parse_correct(text: str) -> int:
    if is_missing(text):
        return UNOBSERVED
    if text.casefold() in OUTCOMES:
        return OUTCOMES[text.casefold()]
    try:
        return int(bool(parse_yes_no(text)))
    except ValueError:
        cause = "is neither 0 nor 1. Write 1 for a right answer, 0 for a wrong one, or nothing"
        raise ValueError(f"{cause} for practice that was not observed") from None


def parse_help(text: str) -> int:
    """Yes or no, or a count of hints."""
    with suppress(ValueError):
        return not is_missing(text) and bool(parse_yes_no(text))
    with suppress(ValueError):
        if parse_number(text) > 0:
            return 1
    raise ValueError("is neither yes nor no, nor a number of hints")


def parse_bnt_sm(text: str) -> int:
    if is_missing(text):
        return UNOBSERVED
    if text not in ("1", "2"):
        raise ValueError("is not one of BNT-SM's values: 1 for false, 2 for true, NULL for hidden")
    return int(text) - 1
