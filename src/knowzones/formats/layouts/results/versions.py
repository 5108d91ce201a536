"""An exam printed in several versions, whose question 1 need not be the same question."""

import re
from collections.abc import Callable, Mapping, Sequence

from knowzones.errors import InputError
from knowzones.formats.reading import Decision
from knowzones.formats.table import quoted
from knowzones.phrases import listed

VERSIONS = {
    "same": "The same questions in the same order",
    "reordered": "The same questions in another order",
    "different": "Different questions",
}


def names_by_version(
    file: str, versions: Mapping[str, Sequence[str]], ask: Callable[[Decision], str]
) -> dict[str, list[str]]:
    """For each version, what the exam calls each of its questions."""
    names = {version: list(own) for version, own in versions.items()}
    first, *others = versions
    if not others:
        return names
    prompt = f"The exam has versions {listed(list(versions))}. What do they hold?"
    relation = ask(Decision("versions", prompt, VERSIONS))
    if relation == "different":
        return {v: [f"{name} ({v})" for name in own] for v, own in versions.items()}
    for version in others if relation == "reordered" else ():
        prompt = (
            f"Going through version {version}, which number does each question have in version "
            f"{first}? Write them like 3, 1, 2."
        )
        if reply := ask(Decision(f"order:{version}", prompt, text=True)):
            order = [f"Q{number}" for number in re.findall(r"\d+(?:\.\d+)*", reply)]
            if len(order) != len(versions[version]) or sorted(order) != sorted(versions[first]):
                cause = f"the order of version {version} must name each of"
                cause += f" {listed(versions[first])} once, and {quoted(reply)} does not"
                raise InputError(cause, file=file)
            names[version] = order
    return names
