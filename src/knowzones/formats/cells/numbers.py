"""Numbers, with a decimal point or a decimal comma."""

import math
import re

NO_VALUE = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"}
PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}([,'’\s]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}([.'’\s]\d{3})+(,\d*)?"),
}


def is_blank(text: str) -> bool:
    return text.casefold() in NO_VALUE


def is_ambiguous(text: str) -> bool:
    """Whether the mark could as well set off thousands, as in 1.234."""
    return bool(re.fullmatch(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", text))


def decimal_mark(text: str) -> str:
    """The mark that this text shows to be the decimal one, if it shows any."""
    shown = re.fullmatch(r"[+-]?[\d.,]*?([.,])\d+", text)
    return shown[1] if shown and not is_ambiguous(text) else ""


def parse_number(text: str, decimal: str = "") -> float:
    """NaN for a blank. `decimal` settles 1.234; without it, that mark is the decimal one."""
    if is_blank(text):
        return math.nan
    text = text.replace("−", "-")
    thousands = decimal and is_ambiguous(text) and decimal not in text
    if PLAIN.fullmatch(text) and not thousands:
        if math.isfinite(number := float(text.replace(",", "."))):
            return number
    else:
        for mark, pattern in GROUPED.items():
            if pattern.fullmatch(text):
                return float(re.sub(rf"[^\d{mark}-]", "", text).replace(",", "."))
    raise ValueError("is not a number")


def parse_share(text: str) -> float:
    """A share above 0 and up to 1, written as 0.6 or 60%."""
    share = parse_number(text.removesuffix("%").strip()) / (100 if text.endswith("%") else 1)
    if share <= 0 or share > 1:
        raise ValueError("is not a share of the maximum. Write it as 0.6 or 60%")
    return share
