"""One table of a study file, read key by key, with errors that name the key."""

import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from knowzones.errors import InputError


@dataclass(frozen=True)
class Section:
    values: Mapping[str, Any]
    file: str
    path: str = ""

    def error(self, key: str, cause: str) -> InputError:
        return InputError(cause, file=self.file, place=f"{self.path}.{key}".strip("."))

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        """A model's refusal of a name is the fault of the key that gave the name."""
        try:
            yield
        except InputError as error:
            raise self.error(key, error.cause) from error

    def allow(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                close = get_close_matches(str(key).lower(), keys, 1)
                hint = f"Did you mean {close[0]}?" if close else f"Known: {', '.join(keys)}"
                raise self.error(key, f"there is no such setting here. {hint}")

    def section(self, key: str) -> Section:
        values = self._typed(key, {}, Mapping, "a table")
        return Section(values, self.file, f"{self.path}.{key}".strip("."))

    def text(self, key: str, default: str = "", among: Collection[str] = ()) -> str:
        text = self._typed(key, default, str, "text in quotes").strip()
        if among and text.lower() not in among:
            raise self.error(key, f"must be {' or '.join(among)}")
        return text.lower() if among else text

    def names(self, key: str) -> tuple[str, ...]:
        """A list of ACT-R's names, or a single one."""
        given = self.values.get(key, [])
        names = given if isinstance(given, list | tuple) else [given]
        if not all(type(name) in (str, int) and str(name).strip() for name in names):
            raise self.error(key, 'must be a list of names, such as ["a", "b"]')
        return tuple(str(name).strip().lower() for name in names)

    def switch(self, key: str) -> bool:
        return self._typed(key, False, bool, "true or false")

    def whole(self, key: str, default: int, least: int, most: int) -> int:
        value = self.values.get(key, default)
        if type(value) is not int or not least <= value <= most:
            raise self.error(key, f"must be a whole number from {least:,} to {most:,}")
        return value

    def number(self, key: str, default: float, least: float, most: float) -> float:
        value = self.values.get(key, default)
        if not is_number(value) or not least <= value <= most:
            raise self.error(key, f"must be a number from {least:g} to {most:g}")
        return float(value)

    def _typed(self, key: str, default: Any, kind: Any, words: str) -> Any:
        value = self.values.get(key, default)
        if not isinstance(value, kind):
            raise self.error(key, f"must be {words}")
        return value


def is_number(value: object) -> bool:
    return (
        isinstance(value, int | float) and not isinstance(value, bool) and -math.inf < value < 1e300
    )
