"""Concepts, links and relations as an instructor types them, one statement to a line.

Selection sort: needs arrays, swapping
Quicksort @apply: needs recursion; is a sorting algorithm
Arrays -> Heaps -> Heapsort
"""

import re
from collections.abc import Iterator, Sequence

from knowzones.engine.zones.vocabulary import LEVEL_NAMES, UNDERSTAND
from knowzones.formats.cells.levels import parse_level
from knowzones.formats.graphs.draft import Draft
from knowzones.formats.reading import Reading
from knowzones.formats.table import quoted

LONGEST_LINE = 2_000
NEEDS = "needs"
VERBS = {
    NEEDS: r"needs?|requires?|depends on",
    "part": r"(?:is )?(?:a )?part of",
    "instance": r"(?:is )?(?:an )?(?:instance|example) of",
    "class": r"(?:is )?(?:a )?(?:class|kind|type) of|is an?",
}
CLAUSE = "|".join(f"(?P<{verb}>{words})" for verb, words in VERBS.items())
CLAUSE = rf"(?i)\s*(?:{CLAUSE})(?:\s*:|\s|$)"
# Where the colon may be left out: "Heaps need arrays" is no name, but "Parts of speech" is one.
BARE_VERB = r"(?i)\s(?=(?:needs?|requires?|depends on|is an?|is part of)\s)"
BULLET = r"^\s*[-*•◦▪–]\s+"
QUOTATION = r'"(?:[^"]|"")*"|“[^”]*”'


def read_lines(text: str) -> Reading:
    draft = Draft()
    for row, line in numbered_lines(draft, text):
        line = re.sub(BULLET, "", line)
        if len(chain := split(line, "->|→")) > 1:
            steps = [_with_level(draft, step, row) for step in chain]
            for at, (name, level) in enumerate(steps):
                draft.concept(name, row)
                if at:
                    draft.link(steps[at - 1][0], name, level, row)
        elif not add_statement(draft, line, row):
            subject, *clauses = split(line, BARE_VERB, 1)
            if clauses:
                add_statement(draft, f"{subject}: {clauses[0]}", row)
            elif len(split(line, r":(?:\s|$)")) > 1:
                cause = "after the colon write needs, is a, part of or instance of"
                raise draft.error(f"{cause}, or put the name in quotation marks", row)
            else:
                for name in names_in(line):
                    draft.concept(name, row)
    return draft.reading()


def read_needs(concept: str, text: str, level: int) -> Reading:
    """What follows `concept: needs`."""
    draft = Draft()
    for _, line in numbered_lines(draft, text):
        _add_clause(draft, concept, NEEDS, line, level, 0)
    return draft.reading()


def add_statement(draft: Draft, line: str, row: int, headings: Sequence[str] = ()) -> bool:
    """Add `Name: verb names; verb names`, or return False if the line is not of that form."""
    subject, *rest = split(line, ":(?!:)(?<!::)", 1)
    if not rest or not re.match(CLAUSE, rest[0]):
        return False
    concept, level = _with_level(draft, subject, row)
    draft.concept(concept, row, headings)
    verb = NEEDS
    for clause in filter(str.strip, split(rest[0], ";")):
        if opening := re.match(CLAUSE, clause):
            verb, clause = str(opening.lastgroup), clause[opening.end() :]
        _add_clause(draft, concept, verb, clause, level, row)
    return True


def _add_clause(draft: Draft, concept: str, verb: str, text: str, level: int, row: int) -> None:
    if not (parts := list(filter(str.strip, split(text, "[,;]")))):
        raise draft.error(f"a name is missing after {quoted(concept)}", row)
    for part in parts:
        other, own_level = _with_level(draft, re.sub(r"^\s+and\s", "", part), row, level)
        draft.concept(other, row)
        if verb == NEEDS:
            draft.link(other, concept, own_level, row)
        else:
            draft.relate(concept, verb, other, row)


def numbered_lines(draft: Draft, text: str) -> Iterator[tuple[int, str]]:
    for row, line in enumerate(text.splitlines(), 1):
        if len(line) > LONGEST_LINE:
            raise draft.error(f"this is longer than {LONGEST_LINE:,} characters", row)
        if line.strip():
            yield row, line.rstrip()


def split(text: str, separator: str, most: int = 0) -> list[str]:
    """Split wherever `separator` matches outside quotation marks and parentheses."""
    masked = re.sub(rf"{QUOTATION}|\([^()]*\)", lambda found: "_" * len(found[0]), text)
    cuts = list(re.finditer(separator, masked))[: most or None]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def names_in(text: str) -> list[str]:
    return [unquoted(part) for part in split(text, "[,;]") if part.strip()]


def unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('""', '"') if re.fullmatch(QUOTATION, text) else text


def _with_level(draft: Draft, text: str, row: int, default: int = UNDERSTAND) -> tuple[str, int]:
    name, *mark = split(text, r"(?<=\S)\s+@|@(?=\d\s*$)", 1)
    if not mark:
        return unquoted(name), default
    typed = mark[0].strip().casefold()
    begun = [word for word in LEVEL_NAMES.values() if word.casefold().startswith(typed)]
    try:
        return unquoted(name), parse_level(begun[0] if len(begun) == 1 else typed)
    except ValueError as error:
        raise draft.error(f"{quoted(mark[0])} {error}", row) from error
