"""A student's report, as it is printed and shared. It says nothing of anyone else."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString

from knowzones.engine.zones.claims import uncertain
from knowzones.engine.zones.reasons import explain
from knowzones.engine.zones.vocabulary import LEVEL_NAMES, Skill, Zone

from .classroom import Classroom
from .figures import LABELS, percents
from .ordering import Person

STEPS = 8
LINES_ON_PAPER = 56  # With the steps, what two pages hold.
# Skills with no evidence are left out: there is nothing to say of them.
SECTIONS = (Zone.VKS, Zone.DKS, Zone.PKS, Zone.VNS, Zone.DNS, Zone.MIXED, Zone.PNS)


class Sheet(NamedTuple):
    person: Person
    steps: SafeString
    later_steps: int
    sections: SafeString


def sheet_of(room: Classroom, person: Person) -> Sheet:
    """Every line, for a screen. Those that two pages cannot hold are marked not to print."""
    row = room.result.rows.get(person.id)
    if row is None or not room.result.assessed[row]:
        return Sheet(person, SafeString(""), 0, SafeString(""))
    reasons = reasons_of(room, row)
    return _sheet(room, person, row, reasons.__getitem__, on_screen=True)


def sheets_of(room: Classroom, people: Sequence[Person]) -> Iterator[Sheet]:
    """Only what prints, for students who have evidence."""
    codes, words = room.result.basis
    for person in people:
        row = room.result.rows[person.id]
        reasons = [words[code] for code in codes[row].tolist()]
        yield _sheet(room, person, row, reasons.__getitem__, on_screen=False)


def reasons_of(room: Classroom, row: int) -> list[str]:
    return [f"{each.words} {each.contradiction}".strip() for each in explain(room.assessment, row)]


def _sheet(
    room: Classroom, person: Person, row: int, reason: Callable[[int], str], *, on_screen: bool
) -> Sheet:
    zone_row, probabilities = room.assessment.zones[row], room.assessment.probabilities[row]
    zones, figures = zone_row.tolist(), percents(probabilities).tolist()
    doubtful, skills = uncertain(zone_row, probabilities).tolist(), room.graph.skills

    def lines(positions: list[int], css: str = "", *, step: bool = False) -> str:
        return "".join(
            f"<li{css}>{_name(skills[n], zones[n] if step else None)}<span class=figure>"
            f"{figures[n]}%{', uncertain' * doubtful[n]}</span>{_evidence(reason(n))}</li>"
            for n in positions
        )

    inside: list[list[int]] = [[] for _ in Zone]
    for n in room.taught:
        inside[zones[n]].append(n)
    most = _most_lines([len(inside[zone]) for zone in SECTIONS])
    sections = []
    for zone in SECTIONS:
        if positions := inside[zone]:
            printed, rest = positions[:most], positions[most:]
            html = lines(printed) + (lines(rest, " class=no-print") if on_screen else "")
            sections.append(_section(zone, len(positions), html, len(rest)))
    order = room.result.study_order(row)
    steps = SafeString(lines(order[:STEPS], step=True))
    return Sheet(person, steps, len(order[STEPS:]), SafeString("".join(sections)))


def _section(zone: Zone, size: int, lines: str, unprinted: int) -> str:
    """A class's reports have thousands of these, which is too slow in a template."""
    label = LABELS[zone]
    rest = f'<p class="muted small unprinted">and {unprinted} more</p>' if unprinted else ""
    return (
        f'<section><h3><span class="swatch glyph {label.css}" aria-hidden="true"></span> '
        f'{label.words} <span class="code">{label.code}</span> <span class="figure">{size}</span>'
        f"</h3><ul>{lines}</ul>{rest}</section>"
    )


def _most_lines(lengths: list[int]) -> int:
    """The length to which the longest sections are cut, so that all of them fit."""
    room = LINES_ON_PAPER
    for done, length in enumerate(sorted(lengths)):
        if length > (fair := room // (len(lengths) - done)):
            return fair
        room -= length
    return LINES_ON_PAPER


# A class's reports repeat the same few names and reasons thousands of times.
@lru_cache(maxsize=8192)
def _name(skill: Skill, zone: int | None) -> str:
    name = f"<b>{escape(skill.concept)}</b> <small>{LEVEL_NAMES[skill.level]}</small>"
    if zone is not None:
        label = LABELS[Zone(zone)]
        name += f' <span class="tag glyph {label.css}">{label.words}</span>'
    return f"<span>{name}</span>"


@lru_cache(maxsize=8192)
def _evidence(words: str) -> str:
    return f"<p>{escape(words)}</p>"
