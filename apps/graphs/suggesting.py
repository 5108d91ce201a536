"""A guess at what a question tests, from its wording. It is only ever offered."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from knowzones.engine.zones.vocabulary import name_key

MOST_OFFERED, MOST_WORDS = 6, 6
VERBS = {
    1: "define list name state recall recite label identify match",
    2: "explain describe summarize summarise interpret classify paraphrase illustrate discuss why",
    3: "apply calculate compute solve use trace find determine convert simplify implement "
    "demonstrate show perform draw sketch estimate run sort insert",
    4: "analyze analyse compare contrast distinguish differentiate examine derive deduce infer "
    "debug prove",
    5: "evaluate justify assess judge critique criticize criticise defend argue recommend",
    6: "create design devise invent compose construct develop formulate propose",
}
LEVEL_OF = {verb: level for level, verbs in VERBS.items() for verb in verbs.split()}
# A verb counts where an instruction begins, so that "a linked list" asks nobody to list.
INSTRUCTION = (
    r"(?:^|[.?!:;,)\n]|\b(?:and|then|please|briefly|you)\b)\s*(?=([a-z]+)\b(?!\s+(?:is|are)\b)(.*))"
)
# "Evaluate the integral" is arithmetic, not judgement.
ARITHMETIC = r"\s*(the\s+)?(following\s+)?(integral|expression|limit|sum|derivative|[\d(\\$∫]|f\()"
FILLER = set(
    """a about above after all also an and answer any are as at be been before below best between
    both briefly but by can case choose correct could did do does each example false first
    following for from give given has have how if in into is it its many marks may more most much
    must no not number of on one only or other points question result same select should so some
    statement step steps such take takes than that the their them then there these they this those
    three to true two under used using value was we were what when where which while who will with
    would write you your""".split()  # noqa: SIM905
)
# How a rubric item opens when it goes on to name what was right or wrong.
VERDICT = (
    r"(?i)^(?:\W*\b(?:(?:in)?correct(?:ly)?|right|wrong|missing|no|not|minor|major|small|partial(?:ly)?"
    r"|fully|good|bad|blank|answer|attempt|credit|(?:errors?|mistakes?)(?: in)?)(?![\w-]))*\W*"
)


class Suggestion(NamedTuple):
    concepts: list[str]
    level: int | None
    verb: str  # What the level was taken from.


def suggest(
    questions: Sequence[tuple[str, Sequence[str]]], concepts: Iterable[str]
) -> list[Suggestion]:
    """For each of an exam's questions, given as its text and its file's tags and categories.

    The course's own concepts come first, then the tags. With neither, phrases that recur in the
    exam stand in for them.
    """
    known = {stems: name for name in concepts if (stems := _stems(name))}
    phrases = [dict(_phrases(text)) for text, _ in questions]
    uses = Counter(stems for each in phrases for stems in each)
    suggestions = []
    for (text, tags), own in zip(questions, phrases, strict=True):
        names = [*_mentioned(_stems(text), known), *(known.get(_stems(t), t) for t in tags)]
        if not names:
            recurring = {stems: words for stems, words in own.items() if uses[stems] > 1}
            names = list(_mentioned(_stems(text), recurring))[:3]
        distinct = {name_key(name): name for name in names}
        suggestions.append(Suggestion(list(distinct.values())[:MOST_OFFERED], *_level(text)))
    return suggestions


def suggest_for_rubric(items: Iterable[str], concepts: Iterable[str]) -> list[list[str]]:
    """For each item, the course's concepts that it names, or else its own words if they are few."""
    known = {stems: name for name in concepts if (stems := _stems(name))}
    offers = []
    for text in items:
        names = list(dict.fromkeys(_mentioned(_stems(text), known)))[:MOST_OFFERED]
        own = re.sub(VERDICT, "", text).rstrip(" .!")
        if not names and re.fullmatch(r"[\w ,'’-]+", own) and len(own.split()) <= MOST_WORDS:
            names = [own if own[1:2].isupper() else own[0].upper() + own[1:]]
        offers.append(names)
    return offers


def _level(text: str) -> tuple[int | None, str]:
    """The highest that any instruction asks for."""
    asked = [
        (3 if verb == "evaluate" and re.match(ARITHMETIC, rest) else LEVEL_OF[verb], verb)
        for verb, rest in re.findall(INSTRUCTION, text.casefold()[:5000])
        if verb in LEVEL_OF
    ]
    return max(asked, key=lambda each: each[0]) if asked else (None, "")


def _stems(text: str) -> tuple[str, ...]:
    """Enough for "Binary trees" to meet "a binary tree", and "binary_tree" too."""
    words = re.findall(r"[^\W_]+[+#]*", re.sub(r"['’]s\b", "", text.casefold()))
    return tuple(re.sub(r"(?<=\w{3})(ies|es|e|y|(?<!s)s)$", "", word) for word in words)


def _mentioned(stems: tuple[str, ...], names: dict[tuple[str, ...], str]) -> Iterator[str]:
    """The longest name at each place, so "binary search tree" does not also offer "search"."""
    at = 0
    while at < len(stems):
        runs = (stems[at : at + length] for length in range(MOST_WORDS, 0, -1))
        run = next((run for run in runs if run in names), ())
        if run and not (len(run) == 1 and len(run[0]) < 3 and run[0] in FILLER):
            yield names[run]
        at += len(run) or 1


def _phrases(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Runs of up to three words with no filler, number or punctuation among them."""
    run: list[str] = []
    for word in re.findall(r"\w+|\S", text.casefold()):
        opens_with_verb = not run and word in LEVEL_OF
        if not word.isalpha() or len(word) < 3 or word in FILLER or opens_with_verb:
            run = []
            continue
        run = [*run[-2:], word]
        for start in range(len(run)):
            phrase = " ".join(run[start:])
            yield _stems(phrase), phrase.capitalize()
