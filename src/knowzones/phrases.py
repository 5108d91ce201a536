"""Counts and lists of names, as every message words them."""

from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    """Such as "1 mark" or "1,200 marks"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], most: int = 6) -> str:
    """Such as "Q1, Q2 and 4 more"."""
    every = list(names)
    more = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + more
