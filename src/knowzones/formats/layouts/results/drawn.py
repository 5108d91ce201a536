"""Quizzes that draw or shuffle their questions, so that a position does not say which was asked."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knowzones.engine.zones.vocabulary import name_key
from knowzones.formats.cells.markup import plain_text
from knowzones.formats.fields import Fields
from knowzones.formats.layouts.results.attempts import Responses
from knowzones.formats.reading import Decision, QuestionEntry
from knowzones.phrases import listed

DRAWN = {
    "text": "Tell the questions apart by their text",
    "position": "Each position tests the same skills: count it as one question",
}


def numbered(fields: Fields, number: object, *aliases: str, **details: Any) -> QuestionEntry:
    """A question named for its number, which a map may also call by its text or an alias."""
    names = filter(None, (details.get("text"), *aliases, str(number)))
    return QuestionEntry(f"Q{number}", fields.table.header_row, aliases=tuple(names), **details)


def by_wording(
    fields: Fields, responses: Responses, wordings: NDArray[Any], maxima: NDArray[np.float64]
) -> tuple[list[QuestionEntry], Responses]:
    """The questions that were really asked. In `responses`, a question is still a position."""
    # Moodle lists a question's options after it, shuffled for each student.
    key_of = cache(lambda text: tuple(sorted(re.split(r" ?[:;] ", name_key(plain_text(text))))))
    found: dict[tuple[object, ...], int] = {}
    firsts: list[int] = []
    held: defaultdict[int, set[int]] = defaultdict(set)  # Each position's questions.
    seen: Counter[tuple[object, ...]] = Counter()
    asked = np.full(len(wordings), -1)
    worth = np.nan_to_num(maxima, nan=-1).tolist()
    cells = zip(responses.attempt.tolist(), responses.question.tolist(), wordings, strict=True)
    for at, (attempt, position, wording) in enumerate(cells):
        if wording:
            # One quiz may have two questions that both say "Choose the right diagram".
            key = key_of(wording), worth[at]
            seen[attempt, key] += 1
            asked[at] = question = found.setdefault((key, seen[attempt, key]), len(found))
            held[position].add(question)
            if question == len(firsts):
                firsts.append(at)

    varying = sorted(position for position, questions in held.items() if len(questions) > 1)
    if varying:
        positions = listed([str(position + 1) for position in varying])
        prompt = f"Students were given different questions in position {positions}."
        if fields.ask(Decision("drawn", prompt, DRAWN, answer="text")) == "position":
            varying = []
    fixed = sorted(set(responses.question.tolist()) - set(varying))
    questions: dict[tuple[int, int], QuestionEntry] = {}
    place = np.full((len(wordings), 2), -1)
    for position in fixed:
        (cells_at,) = np.nonzero(responses.question == position)
        texts = [firsts[question] for question in held[position]]
        text = plain_text(wordings[texts[0]]) if len(texts) == 1 else ""
        maximum = _maximum(maxima[cells_at])
        questions[position, 0] = numbered(fields, position + 1, text=text, maximum=maximum)
        place[cells_at] = position, 0
    drawn = np.isin(responses.question, varying)
    homes, variants = np.full((len(firsts) + 1, 2), -1), Counter[int]()
    for question in sorted(set(asked[drawn].tolist()) - {-1}):
        at = int(np.argmax(drawn & (asked == question)))
        position = int(responses.question[at])
        variant, variants[position] = variants[position], variants[position] + 1
        # A quiz that is only shuffled has as many questions as positions, and needs no letters.
        letters = _letters(variant) if variant or len(found) > len(held) else ""
        number = f"{position + 1}{letters}"
        text, maximum = plain_text(wordings[at]), _maximum(maxima[at : at + 1])
        questions[position, variant] = numbered(fields, number, text=text, maximum=maximum)
        homes[question] = position, variant
    place[drawn] = homes[asked[drawn]]
    order = {home: at for at, home in enumerate(sorted(questions))}
    question_of = np.array([order.get((a, b), -1) for a, b in place.tolist()], np.intp)
    return [questions[home] for home in order], replace(responses, question=question_of)


def with_keys(
    questions: Sequence[QuestionEntry], responses: Responses, keys: NDArray[Any]
) -> list[QuestionEntry]:
    """Give each question its right answer, where every attempt agrees on it."""
    stated = defaultdict(set)
    for question, key in set(zip(responses.question.tolist(), keys, strict=True)):
        if key:
            stated[question].add(key)
    return [
        replace(entry, key=stated[at].pop()) if len(stated[at]) == 1 else entry
        for at, entry in enumerate(questions)
    ]


def _maximum(stated: NDArray[np.float64]) -> float | None:
    return None if np.isnan(stated).all() else float(np.nanmax(stated))


def _letters(number: int) -> str:
    return (_letters(number // 26 - 1) if number >= 26 else "") + ascii_lowercase[number % 26]
