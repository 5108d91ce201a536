"""Dates. Whether 01/02/2024 is in January is for the rest of the column, or the user, to say."""

import datetime
import re

from dateutil import parser

from knowzones.formats.cells.numbers import is_blank

# A part that the text leaves out is taken from the default, so it differs between these two.
DEFAULTS = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)
NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)[/. -]+(\d\d?)[/. -]+\d{2,4}\b")


def orders_of(text: str) -> set[str]:
    """Which of "day" and "month" this text may start with. Empty if it makes no difference."""
    parts = NUMERIC.search(text)
    if not parts or int(parts[1]) == int(parts[2]):
        return set()
    months = {"day": int(parts[2]), "month": int(parts[1])}
    return {order for order, month in months.items() if month <= 12}


def parse_moment(text: str) -> datetime.datetime | None:
    """A time stamp, or None if it is unreadable or could be either of two."""
    orders = orders_of(text)
    if len(orders) == 2 or not re.search(r"\d:\d\d|\d{4}", text):
        return None
    try:
        return parser.parse(text, default=DEFAULTS[0], dayfirst="day" in orders, ignoretz=True)
    except ValueError, ArithmeticError:
        return None


def parse_date(text: str, first: str) -> datetime.date | None:
    if is_blank(text):
        return None
    day_first = first == "day" and bool(NUMERIC.search(text))
    try:
        (date,) = {
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in DEFAULTS
        }
    except (ValueError, ArithmeticError) as error:
        raise ValueError("is not a date. Write it as 2024-01-31") from error
    return date
