"""Lists under headings, for a terminal."""

from collections.abc import Mapping, Sequence

import click


def in_sections(title: str, sections: Mapping[str, Sequence[str]]) -> str:
    lines = [title]
    for heading, entries in sections.items():
        if entries:
            lines += ["", click.style(heading, bold=True)]
            # A header may hold control codes, which a terminal would obey.
            lines += ["  " + "".join(filter(str.isprintable, entry)) for entry in entries]
    return "\n".join(lines)
