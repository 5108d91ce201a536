"""Concepts joined by words or by an arrow, whose meaning only the user can vouch for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.graphs.draft import RELATIONS, Draft
from knowzones.formats.reading import IGNORE, Decision, RelationEntry
from knowzones.formats.table import quoted

FORWARD, REVERSE = "forward", "reverse"
# Only wording that states a necessity is taken for one unasked.
PLAIN = {
    REVERSE: r"(requires?|needs?|depends? on|builds? on|presupposes?|has (the )?prerequisites?)",
    FORWARD: r"((is|are) )?((needed|required|necessary) (for|by)|(a )?prerequisites? (of|for|to))",
}


def direction_choices(first: str, second: str) -> dict[str, str]:
    return {FORWARD: f"{second} needs {first}", REVERSE: f"{first} needs {second}"}


def add_propositions(draft: Draft, propositions: Iterable[RelationEntry]) -> None:
    """Ask once for each phrase what it means."""
    by_phrase = defaultdict(list)
    for proposition in propositions:
        by_phrase[name_key(proposition.phrase)].append(proposition)
    for phrase, same in by_phrase.items():
        meanings = (way for way, wording in PLAIN.items() if re.fullmatch(wording, phrase))
        add_phrase(draft, same, next(meanings, IGNORE))


def add_phrase(draft: Draft, same: Sequence[RelationEntry], default: str) -> None:
    """Propositions with one phrase. With no `default` they are shown forward until answered."""
    source, phrase, target = (" ".join(words.split()) for words in same[0][:3])
    choices = direction_choices(source, target)
    choices |= {kind: f"{source} {words} {target}" for kind, words in RELATIONS.items()}
    choices[IGNORE] = "None of these: leave it out"
    times = f" ({len(same):,} like it)" if len(same) > 1 else ""
    decision = Decision(
        f"phrase:{name_key(phrase)}",
        f"What does {quoted(phrase)} mean in “{source} {phrase} {target}”{times}?",
        choices,
        default,
        remedy="Only a necessity is a prerequisite; coming earlier is not.",
    )
    meaning = draft.ask(decision) or FORWARD
    for source, _, target, row in same:
        if meaning == FORWARD:
            draft.link(source, target, row=row)
        elif meaning == REVERSE:
            draft.link(target, source, row=row)
        elif meaning in RELATIONS:
            draft.relate(source, meaning, target, row)
